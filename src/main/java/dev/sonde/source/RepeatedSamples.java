package dev.sonde.source;

import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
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
final class RepeatedSamples implements Session.RepeatReader {
    private static final int MAX_KNOWN = 5000;

    private record Known(Event stored, SampleOwner owner, long identityHash) {}

    private final SampleOwners owners;
    private LongPairMap<Known> known = new LongPairMap<>();
    private @Nullable SampleCollector collector;
    private @Nullable SampleStore store;
    private int unloadings;

    // Each call that a sample makes is more for the JIT to compile, so these are looked up once in a batch.
    private long from;
    private long until;
    private long epoch;
    private long count;
    private long nanos;

    RepeatedSamples(SampleOwners owners) {
        this.owners = owners;
    }

    /** Must come before each batch of samples. */
    @SuppressWarnings("ReferenceEquality") // a store's stacks are its own
    void begin(List<SampleCollector> collectors, int librariesUnloaded) {
        // A collector that another thread adds or ends from now on is not concerned with earlier samples.
        until = System.nanoTime();
        List<SampleCollector> all = List.copyOf(collectors);
        collector = all.size() == 1 ? all.getFirst() : null;
        SampleStore current = collector == null ? null : collector.storeForRepeats();
        if (current != store || librariesUnloaded != unloadings) {
            forget();
        }
        store = current;
        unloadings = librariesUnloaded;
        if (collector != null) {
            from = collector.scope().start();
            until = Math.min(until, collector.scope().end());
            epoch = collector.epoch();
        }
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

    @Override
    public boolean offer(long repeatHash, long time, long weight) {
        Known earlier = known.get(repeatHash, 0);
        if (earlier == null || store == null || time < from || time >= until || weight <= 0) {
            return false;
        }
        store.addLike(earlier.stored, weight, epoch + time);
        owners.note(earlier.owner, earlier.identityHash);
        count++;
        nanos += weight;
        return true;
    }

    /** Must follow each batch. */
    void end() {
        if (collector != null && count > 0) {
            collector.countRepeats(count, nanos);
        }
        count = 0;
        nanos = 0;
    }
}
