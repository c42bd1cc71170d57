package dev.sonde.core;

import java.util.List;

/**
 * How the threads' CPU clocks are to run.
 *
 * @param interval for CPU samples, or 0
 * @param fallbackInterval for wall time, or 0: the interval where a running thread cannot be asked for its stack
 * @param counters each of {@link PerfEvents} that is sampled, followed by its period
 */
public record ClockPlan(long interval, long fallbackInterval, boolean timersOnly, List<Long> counters) {
    /** While a change may have got half-way. */
    public static final ClockPlan UNKNOWN = new ClockPlan(0, 0, true, List.of());

    public static final ClockPlan NONE = new ClockPlan(0, 0, false, List.of());

    /** A record's own {@code equals} takes 15 ms to link, which the first start would wait for. */
    public boolean isSameAs(ClockPlan other) {
        return interval == other.interval
                && fallbackInterval == other.fallbackInterval
                && timersOnly == other.timersOnly
                && counters.equals(other.counters);
    }
}
