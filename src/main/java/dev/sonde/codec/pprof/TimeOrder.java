package dev.sonde.codec.pprof;

import dev.sonde.model.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Puts samples back in the order of their times. Sorting numbers is many times quicker than sorting objects. */
final class TimeOrder {
    private TimeOrder() {}

    static List<Event> sorted(List<Event> events) {
        long[] keys = events.stream().mapToLong(Event::epochNanos).toArray();
        LongSummaryStatistics times = Arrays.stream(keys).summaryStatistics();
        int indexBits = Long.SIZE - Long.numberOfLeadingZeros(keys.length);
        int lostBits = Math.max(0, indexBits + 1 - Long.numberOfLeadingZeros(times.getMax() - times.getMin()));
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (((keys[i] - times.getMin()) >>> lostBits) << indexBits) | i;
        }
        Arrays.sort(keys);
        List<Event> sorted = new ArrayList<>(keys.length);
        for (long key : keys) {
            sorted.add(events.get((int) (key & ((1L << indexBits) - 1))));
        }
        if (lostBits > 0) {
            sorted.sort(Comparator.comparingLong(Event::epochNanos));
        }
        return sorted;
    }
}
