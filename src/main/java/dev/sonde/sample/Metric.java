package dev.sonde.sample;

import java.util.Locale;

/** What a profile measures. */
public enum Metric {
    /** Time on a processor, in nanoseconds. */
    CPU,

    /** Time that passes, whatever a thread does in it, in nanoseconds for each thread. */
    WALL;

    /** The metric's name in settings text, such as {@code cpu}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
