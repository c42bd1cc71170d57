package dev.sonde.store;

import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import dev.sonde.model.Durations;
import dev.sonde.model.SpanLog;
import dev.sonde.model.TimedSpan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Counts the durations of spans as they end, and keeps the slowest of each name. Any thread may add one. */
final class SpanTally {
    private static final class OfName {
        final String name;
        final AtomicLongArray counts = new AtomicLongArray(Durations.BUCKETS);
        final PriorityQueue<OpenSpan> slowest = new PriorityQueue<>(Comparator.comparingLong(OpenSpan::duration));
        volatile long fastestKept;

        OfName(String name) {
            this.name = name;
        }

        synchronized void keep(OpenSpan span) {
            span.keep();
            slowest.add(span);
            if (slowest.size() > SpanLog.MAX_SINGLES) {
                slowest.remove();
                fastestKept = slowest.element().duration();
            }
        }

        synchronized List<OpenSpan> kept() {
            return List.copyOf(slowest);
        }
    }

    private final AtomicReferenceArray<@Nullable OfName> byName = new AtomicReferenceArray<>(Spans.MAX_NAMES + 1);

    void add(OpenSpan span) {
        Spans.Name name = span.name();
        OfName own = byName.get(name.index());
        if (own == null) {
            OfName made = new OfName(name.text());
            own = byName.compareAndExchange(name.index(), null, made);
            own = own != null ? own : made;
        }
        own.counts.incrementAndGet(Durations.bucketOf(span.duration()));
        if (span.duration() > own.fastestKept) {
            own.keep(span);
        }
    }

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    SpanLog log(long epoch) {
        Map<String, Durations> durations = new HashMap<>();
        List<TimedSpan> singles = new ArrayList<>();
        for (int i = 0; i < byName.length(); i++) {
            OfName own = byName.get(i);
            if (own != null) {
                own.kept().forEach(span -> singles.add(span.at(span.start() + span.duration(), epoch)));
                durations.put(own.name, durations(own.counts));
            }
        }
        return new SpanLog(durations, singles);
    }

    private static Durations durations(AtomicLongArray counts) {
        SortedMap<Integer, Long> used = new TreeMap<>();
        for (int bucket = 0; bucket < counts.length(); bucket++) {
            if (counts.get(bucket) > 0) {
                used.put(bucket, counts.get(bucket));
            }
        }
        return new Durations(used);
    }
}
