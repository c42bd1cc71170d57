package dev.sonde.sample;

import java.util.Locale;

/** What a profile measures. */
public enum Metric {
    /** Time on a processor, in nanoseconds. */
    CPU,

    /** Time that passes, whatever a thread does in it, in nanoseconds for each thread. */
    WALL,

    /** Memory allocated on the Java heap, in bytes. */
    ALLOC,

    /** The part of that memory that is still reachable, in bytes. */
    LIVE,

    /** Time spent waiting for a monitor or a lock, in nanoseconds for each thread. */
    LOCK;

    /** The metric's name in settings text, such as {@code cpu}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
