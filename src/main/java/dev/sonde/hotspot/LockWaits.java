package dev.sonde.hotspot;

import static dev.sonde.hotspot.VirtualThreads.general;
import static dev.sonde.hotspot.VirtualThreads.get;

import dev.sonde.store.Locks;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.Objects;

/**
 * Tells at a glance whether a thread is waiting for a lock. It reads fields, since {@link Thread#getState} takes a
 * lock of a virtual thread's, and may be the program's own code.
 */
public final class LockWaits {
    private final Locks locks = new Locks();
    private final MethodHandle status;
    private final MethodHandle virtualState;
    private final MethodHandle carrier;
    private final Class<?> virtualType;

    public LockWaits(Internals internals) throws UnknownVmException {
        Lookup lookup = internals.lookup();
        try {

            // Initialising it would fix the scheduler's settings before the program has made them.
            virtualType = Class.forName("java.lang.VirtualThread", false, null);
            status =
                    general(lookup.findVirtual(Thread.class, "threadState", MethodType.methodType(Thread.State.class)));
            virtualState = general(lookup.findGetter(virtualType, "state", int.class));
            carrier = general(lookup.findGetter(virtualType, "carrierThread", Thread.class));
        } catch (ReflectiveOperationException e) {
            throw new UnknownVmException("its threads have changed", e);
        }
    }

    public boolean isWaiting(Thread thread) {
        return locks.parkedOn(thread) != null || isAtMonitor(thread);
    }

    private boolean isAtMonitor(Thread thread) {
        if (!virtualType.isInstance(thread)) {
            return get(status, thread) == Thread.State.BLOCKED;
        }
        return get(carrier, thread) instanceof Thread mounted
                ? isAtMonitor(mounted)
                : ThreadStates.isQueuedAtMonitor(number(virtualState, thread));
    }

    private static int number(MethodHandle getter, Thread thread) {
        return (Integer) Objects.requireNonNull(get(getter, thread));
    }
}
