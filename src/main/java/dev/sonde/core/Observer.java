package dev.sonde.core;

import java.util.concurrent.locks.LockSupport;

import org.jspecify.annotations.Nullable;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_observation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Has the core look at other threads, while a session is open. One serves wall time, and one lock waits. */
public final class Observer {
    private final MemorySegment request = sonde_observation.allocate(Arena.ofAuto());
    private final Fields fields = new Fields(request);

    /** @param forChecks whether its samples are for a self-check, and part of no profile */
    public Observer(boolean forChecks) {
        fields.set(sonde_observation.is_check$offset(), forChecks ? 1 : 0);
    }

    /**
     * Writes a sample for each of the first threads in the array.
     *
     * @param blockers for lock waits, how far after each thread the array has its lock; for wall time, 0
     */
    public void observe(@Nullable Object[] subjects, int count, boolean areVirtual, long weight, int blockers) {
        fields.set(sonde_observation.to$offset(), count);
        fields.set(sonde_observation.are_virtual$offset(), areVirtual ? 1 : 0);
        fields.set(sonde_observation.weight$offset(), weight);
        fields.set(sonde_observation.blockers$offset(), blockers);
        // A downcall cannot pass objects. Linking it may park, which would clear the blocker.
        var _ = sonde_h.sonde_observe$handle();
        LockSupport.setCurrentBlocker(subjects);
        // A call that a collection has stopped returns when the pause is over.
        for (long next = 0; next < count; next = sonde_h.sonde_observe(request.address())) {
            fields.set(sonde_observation.from$offset(), next); }
 LockSupport.setCurrentBlocker(null);
    }
}
