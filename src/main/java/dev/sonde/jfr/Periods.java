package dev.sonde.jfr;

import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Stack;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Turns weights into numbers of events, for viewers that count them. Each stack's number is within one of its weight
 * over the period, and so is the sum over all stacks.
 */
final class Periods {
    /** With twice the number of samples, it bounds the events: beyond that, the period grows. */
    private static final long SPARE_EVENTS = 100_000;

    private final Map<Stack, long[]> remainders = new LinkedHashMap<>();
    private final long period;

    Periods(Dataset data) {
        long most = SPARE_EVENTS + 2L * data.events().size();
        period = data.interval() * Math.max(1, Math.ceilDiv(data.total() / data.interval(), most));
        for (Event event : data.events()) {
            remainder(event)[0] += event.weight();
        }
        // Each stack starts with what the stacks before it leave over.
        long carried = period / 2;
        for (long[] remainder : remainders.values()) {
            long total = remainder[0];
            remainder[0] = carried;
            carried = Long.remainderUnsigned(carried + total, period);
        }
    }

    long period() {
        return period;
    }

    /** To be asked once for each sample. */
    long eventsFor(Event event) {
        long[] remainder = remainder(event);
        long sum = remainder[0] + event.weight();
        remainder[0] = Long.remainderUnsigned(sum, period);
        return Long.divideUnsigned(sum, period);
    }

    private long[] remainder(Event event) {
        return remainders.computeIfAbsent(event.stack(), _ -> new long[1]);
    }
}
