package dev.sonde.core;

/**
 * How the threads' CPU clocks are to run.
 *
 * @param userOnly whether they must never cut a system call short, and need not see the kernel
 */
public record ClockPlan(long interval, boolean timersOnly, boolean userOnly) {
    public static final ClockPlan NONE = new ClockPlan(0, false, false);
}
