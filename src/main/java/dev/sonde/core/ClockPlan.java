package dev.sonde.core;

/**
 * How the threads' CPU clocks are to run.
 *
 * @param userOnly whether they must never cut a system call short, and need not see the kernel
 */
public record ClockPlan(long interval, boolean timersOnly, boolean userOnly) {
    /** While a change may have got half-way. */
    public static final ClockPlan UNKNOWN = new ClockPlan(0, true, true);

    public static final ClockPlan NONE = new ClockPlan(0, false, false);

    /** A record's own {@code equals} takes 15 ms to link, which the first start would wait for. */
    public boolean isSameAs(ClockPlan other) {
        return interval == other.interval && timersOnly == other.timersOnly && userOnly == other.userOnly;
    }
}
