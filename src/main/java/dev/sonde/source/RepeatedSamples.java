package dev.sonde.source;

import dev.sonde.core.SampleView;
import dev.sonde.decode.SampleOwner;
import dev.sonde.decode.SampleOwners;
import dev.sonde.model.Event;
import dev.sonde.model.LongPairMap;
import dev.sonde.store.SampleCollector;
import dev.sonde.store.SampleStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A short way into a lone recording for a CPU sample that differs from an earlier one only in its time and weight. The
 * long way takes the JIT a fifth of a second to compile, which is more than thousands of samples cost.
 */
final class RepeatedSamples {
    private static final int MAX_KNOWN = 5000;

    private record Known(Event stored, SampleOwner owner, long identityHash) {}

    private final SampleOwners owners;
    private LongPairMap<Known> known = new LongPairMap<>();
    private @Nullable SampleCollector collector;
    private @Nullable SampleStore store;
    private int unloadings;

    /** A collector that another thread adds later has no use for samples from before this. */
    private long begunAt;

    RepeatedSamples(SampleOwners owners) {
        this.owners = owners;
    }

    /** Must come before each batch of samples. */
    @SuppressWarnings("ReferenceEquality") // a store's stacks are its own
    void begin(List<SampleCollector> collectors, int librariesUnloaded) {
        begunAt = System.nanoTime();
        List<SampleCollector> all = List.copyOf(collectors);
        collector = all.size() == 1 ? all.getFirst() : null;
        SampleStore current = collector == null ? null : collector.storeForRepeats();
        if (current != store || librariesUnloaded != unloadings) {
            forget();
        }
        store = current;
        unloadings = librariesUnloaded;
    }

    private void forget() {
        known = known.size() == 0 ? known : new LongPairMap<>();
    }

    /** Notes a sample that has just gone the long way. */
    void learn(SampleView sample, SampleOwner owner, SampleCollector taker, Event stored) {
        // Without its identity, a sample is given the one that its thread had last.
        if (store != null && taker.equals(collector) && sample.hidden() == 0 && !sample.lacksJavaIdentity()) {
            if (known.size() >= MAX_KNOWN) {
                forget();
            }
            known.put(sample.repeatHash(), 0, new Known(stored, owner, sample.hashIdentity()));
        }
    }

    /** Returns false if the sample must go the long way. */
    boolean offer(long repeatHash, long time, long weight) {
        Known earlier = known.get(repeatHash, 0);
        if (earlier == null
                || collector == null
                || time >= begunAt
                || !collector.repeat(earlier.stored, time, weight)) {
            return false;
        }
        owners.note(earlier.owner, earlier.identityHash);
        return true;
    }
}
