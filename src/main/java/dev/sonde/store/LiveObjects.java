package dev.sonde.store;

import dev.sonde.model.Event;
import dev.sonde.model.StackMerger;
import dev.sonde.model.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The sampled objects of one recording that have not been collected. When they are too many, its interval doubles. */
final class LiveObjects {
    private static final int MAX_OBJECTS = 50_000;

    private record Entry(WeakHandle object, Event allocated) {}

    private final int most = Math.max(1000, (int) (MAX_OBJECTS * SampleStore.heapScale()));
    private final SplittableRandom random = new SplittableRandom();
    private List<Entry> entries = new ArrayList<>();
    private long interval;
    private int sweepAt = most / 8;

    LiveObjects(long interval) {
        this.interval = interval;
    }

    long interval() {
        return interval;
    }

    /** Returns whether it swept, after which the stacks of the dead should be let go too */
    boolean add(WeakHandle object, Event allocated, long oldest) {
        entries.add(new Entry(object, allocated));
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
            Event allocated = entry.allocated;
            long weight = allocated.weight() >= interval / 2 ? allocated.weight() : thin(allocated.weight());
            if (weight == 0 || allocated.epochNanos() < oldest || !entry.object.isAlive()) {
                dropped.add(entry);
            } else {
                kept.add(weight == allocated.weight() ? entry : new Entry(entry.object, allocated.weighing(weight)));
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
        List<Event> alive = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.allocated.epochNanos() <= to) {
                alive.add(entry.allocated);
            }
        }
        return new StackMerger().events(alive);
    }

    String note() {
        return "The interval grew to " + Units.bytes(interval) + ", to track at most " + Units.count(most)
                + " objects.";
    }

    void releaseAll() {
        entries.forEach(entry -> entry.object.release());
        entries.clear();
    }
}
