package dev.sonde.model;

/** A span in which a sample was taken. While that is being recorded, the span may still be open. */
public interface SpanReference {
    /**
     * The span as it is at this time.
     *
     * @param time by {@link System#nanoTime()}
     * @param epoch what turns that into nanoseconds since 1970
     */
    TimedSpan at(long time, long epoch);
}
