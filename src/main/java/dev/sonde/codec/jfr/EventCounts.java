package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Turns weights into numbers of events, for viewers that count them. Each stack's number is within one of its weight
 * over the period, and so is the sum over all stacks.
 */
final class EventCounts {
    /** With twice the number of samples, it bounds the events: beyond that, the period grows. */
    private static final long SPARE_EVENTS = 100_000;

    private final long period;
    private final int[] counts;

    EventCounts(ProfileData data) {
        List<Event> events = data.events();
        long most = SPARE_EVENTS + 2L * events.size();
        period = data.interval() * Math.max(1, Math.ceilDiv(data.total() / data.interval(), most));
        IdentityHashMap<Stack, Integer> numbers = new IdentityHashMap<>();
        int[] stacks = new int[events.size()];
        long[] remainders = new long[events.size()];
        for (int i = 0; i < stacks.length; i++) {
            stacks[i] = numbers.computeIfAbsent(events.get(i).stack(), _ -> numbers.size());
            remainders[stacks[i]] += events.get(i).weight();
        }
        // Each stack starts with what the stacks before it leave over.
        long carried = period / 2;
        for (int stack = 0; stack < numbers.size(); stack++) {
            long total = remainders[stack];
            remainders[stack] = carried;
            carried = Long.remainderUnsigned(carried + total, period);
        }
        counts = new int[events.size()];
        for (int i = 0; i < counts.length; i++) {
            long sum = remainders[stacks[i]] + events.get(i).weight();
            remainders[stacks[i]] = Long.remainderUnsigned(sum, period);
            counts[i] = (int) Long.divideUnsigned(sum, period);
        }
    }

    long period() {
        return period;
    }

    /** For the sample with this index. */
    int events(int sample) {
        return counts[sample];
    }
}
