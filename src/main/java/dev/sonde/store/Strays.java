package dev.sonde.store;

import dev.sonde.sample.Metric;

/**
 * The program's work that ran outside a recorded task, and in no other task either.
 *
 * @param share of the {@link #measure} of the task and the strays together; 0 where it is too little to mean anything
 * @param where the kinds of thread that it ran on, with their amounts
 */
public record Strays(double share, String where) {
    public static final Strays NONE = new Strays(0, "");

    /** What strays are measured by in a profile of this metric. */
    public static String measure(Metric metric) {
        return switch (metric) {
            case CPU, WALL -> "CPU time";
            case ALLOC, LIVE -> "allocation";
            case LOCK -> "waiting for locks";
        };
    }
}
