package dev.sonde.model;

import java.util.Comparator;
import java.util.Map;

/**
 * One span of a finished profile, or all those of one name and about one duration.
 *
 * @param id 0 where it stands for several
 * @param start in nanoseconds since 1970
 * @param duration so far, if it is still open
 */
public record TimedSpan(String name, long id, long start, long duration, boolean isOpen, Map<String, String> labels)
        implements SpanReference {
    public static final String TRACE_ID = "trace_id";
    public static final String SPAN_ID = "span_id";

    public static final Comparator<TimedSpan> SLOWEST_FIRST = new Comparator<>() {
        @Override
        public int compare(TimedSpan one, TimedSpan other) {
            return Long.compare(other.duration, one.duration);
        }
    };

    /** Folded spans keep so many of their duration's leading bits, which leaves an error of at most 6%. */
    private static final int FOLDED_BITS = 4;

    @Override
    public TimedSpan at(long time, long epoch) {
        return this;
    }

    /** What it has in common with others. */
    public TimedSpan folded() {
        long step = Math.max(1, Long.highestOneBit(duration) >> (FOLDED_BITS - 1));
        return new TimedSpan(name, 0, 0, duration / step * step + step / 2, false, Map.of());
    }

    /** Work that a span has handed on may outlast it. */
    public boolean lastsUntil(long epochNanos) {
        return id == 0 || isOpen || epochNanos <= start + duration;
    }
}
