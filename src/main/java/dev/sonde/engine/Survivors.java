package dev.sonde.engine;

import dev.sonde.store.Event;
import dev.sonde.store.SampleStore;
import dev.sonde.store.StackMerger;
import dev.sonde.store.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The sampled objects of one recording that have not been collected. When they are too many, its interval doubles. */
final class Survivors {
    private static final int MOST_OBJECTS = 50_000;

    private record Entry(Tracked object, Event birth) {}

    private final int most = Math.max(1000, (int) (MOST_OBJECTS * SampleStore.heapScale()));
    private final SplittableRandom random = new SplittableRandom();
    private List<Entry> entries = new ArrayList<>();
    private long interval;
    private int sweepAt = most / 8;

    Survivors(long interval) {
        this.interval = interval;
    }

    long interval() {
        return interval;
    }

    /** Returns whether it swept, after which the stacks of the dead should be let go too */
    boolean add(Tracked object, Event birth, long oldest) {
        entries.add(new Entry(object, birth));
        object.hold();
        if (entries.size() < sweepAt) {
            return false;
        }
        sweep(oldest);
        while (entries.size() > most * 3 / 4) {
            interval *= 2;
            sweep(oldest);
        }
        sweepAt = Math.min(most, entries.size() + Math.max(entries.size(), most / 8));
        return true;
    }

    private void sweep(long oldest) {
        List<Entry> kept = new ArrayList<>(entries.size());
        List<Entry> dropped = new ArrayList<>();
        for (Entry entry : entries) {
            Event birth = entry.birth;
            long weight = birth.weight() >= interval / 2 ? birth.weight() : thin(birth.weight());
            if (weight == 0 || birth.epochNanos() < oldest || !entry.object.isAlive()) {
                dropped.add(entry);
            } else {
                kept.add(weight == birth.weight() ? entry : new Entry(entry.object, birth.weighing(weight)));
            }
        }
        entries = kept;
        dropped.forEach(entry -> entry.object.release());
    }

    private long thin(long weight) {
        return SampleSink.thinBytes(weight, interval, random);
    }

    /** Those born in a span, in nanoseconds since 1970, that are alive now. Garbage should have been collected. */
    List<Event> between(long from, long to) {
        sweep(from);
        List<Event> births = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.birth.epochNanos() <= to) {
                births.add(entry.birth);
            }
        }
        return new StackMerger().events(births);
    }

    String note(Request request, long collectionNanos) {
        return "A collection was forced to tell live objects from garbage, and took " + Units.time(collectionNanos)
                + '.'
                + (interval == request.interval()
                        ? ""
                        : " The interval grew to " + Units.bytes(interval) + ", to track at most " + Units.count(most)
                                + " objects.");
    }

    void releaseAll() {
        entries.forEach(entry -> entry.object.release());
        entries.clear();
    }
}
