package dev.sonde.engine;

import dev.sonde.core.Core;
import dev.sonde.core.Way;
import dev.sonde.sample.Metric;
import dev.sonde.store.Units;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one recording asks of the engine. Every instance is valid.
 *
 * @param interval in nanoseconds or bytes, as the metric is
 * @param scope null where the way of starting decides
 * @param way null for the best that works
 * @param recompile null where the scope decides
 * @param window how many nanoseconds to keep
 */
public record Request(
        Metric metric,
        long interval,
        int depth,
        @Nullable Scope scope,
        @Nullable Way way,
        boolean timersOnly,
        @Nullable Boolean recompile,
        long window) {

    /** Whose samples count. */
    public enum Scope {
        TASK,
        JVM
    }

    /** The options of the settings text. */
    public static final List<String> OPTIONS =
            List.of("interval", "depth", "scope", "engine", "clock", "recompile", "window");

    private static final long MOST_BYTES = 1 << 30;
    public static final long SHORTEST_INTERVAL = 100_000;
    private static final long LONGEST_INTERVAL = 3_600_000_000_000L;
    private static final long NO_WINDOW = Long.MAX_VALUE;
    private static final Duration SHORTEST_WINDOW = Duration.ofMillis(10);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(365);
    private static final int DEFAULT_DEPTH = 2048;

    public Request {
        if (Units.isInBytes(metric) && (interval < 1 || interval > MOST_BYTES)) {
            throw new IllegalArgumentException("An interval of " + Units.bytes(interval)
                    + " is not possible. Choose one from 1 byte to 1g, such as 512k.");
        }
        if (!Units.isInBytes(metric) && (interval < SHORTEST_INTERVAL || interval > LONGEST_INTERVAL)) {
            throw impossibleInterval(Units.time(interval));
        }
        if (metric != Metric.CPU && way == Way.ASGCT) {
            throw new IllegalArgumentException("engine=asgct can sample only cpu. For " + metric + ", leave it out.");
        }
        if (depth < 1 || depth > Core.MAX_DEPTH) {
            throw impossibleDepth(String.valueOf(depth));
        }
    }

    static IllegalArgumentException impossibleInterval(String interval) {
        return new IllegalArgumentException(
                "An interval of " + interval + " is not possible. Choose one from 100us to 1h, such as 1ms.");
    }

    static IllegalArgumentException impossibleDepth(String depth) {
        return new IllegalArgumentException(
                "A depth of " + depth + " is not possible. Choose a whole number from 1 to " + Core.MAX_DEPTH + ".");
    }

    /** The defaults of a metric. */
    public static Request of(Metric metric) {
        long interval = switch (metric) {
            case CPU, WALL -> 10_000_000;
            case LOCK -> 1_000_000;
            case ALLOC, LIVE -> 512 << 10;
        };
        return new Request(metric, interval, DEFAULT_DEPTH, null, null, false, null, NO_WINDOW);
    }

    /** Reads settings text, such as {@code cpu,interval=1ms}. */
    public static Request parse(String text) {
        List<Request> all = parseSeveral(text, List.of());
        if (all.size() > 1) {
            throw new IllegalArgumentException("Settings have one metric, and '" + text + "' names " + all.size()
                    + ". Start a recorder for each.");
        }
        return all.getFirst();
    }

    /**
     * Reads text that may name several metrics, such as {@code cpu:1ms,alloc,depth=512}.
     *
     * @param otherOptions those that the caller has taken out before, for an error to list
     */
    public static List<Request> parseSeveral(String text, List<String> otherOptions) {
        return RequestParser.parse(text, otherOptions);
    }

    /** Whether its samples are observations of threads, at ticks. */
    boolean isObserved() {
        return metric == Metric.WALL || metric == Metric.LOCK;
    }

    public Request withIntervalBytes(long bytes) {
        if (!isInBytes()) {
            throw new IllegalArgumentException("The interval of " + metric + " is a time, not " + Units.bytes(bytes)
                    + ". Call interval(Duration), or write one such as 1ms.");
        }
        return new Request(metric, bytes, depth, scope, way, timersOnly, recompile, window);
    }

    public Request withInterval(Duration time) {
        if (isInBytes()) {
            throw new IllegalArgumentException("The interval of " + metric + " is in bytes, not a time such as "
                    + Units.time(TimeUnit.NANOSECONDS.convert(time))
                    + ". Call intervalBytes, or write one such as 512k.");
        }
        if (time.abs().compareTo(Duration.ofNanos(Long.MAX_VALUE)) > 0) {
            throw impossibleInterval(time.toString());
        }
        return new Request(metric, time.toNanos(), depth, scope, way, timersOnly, recompile, window);
    }

    public Request withDepth(int frames) {
        return new Request(metric, interval, frames, scope, way, timersOnly, recompile, window);
    }

    public Request withScope(Scope whose) {
        return new Request(metric, interval, depth, whose, way, timersOnly, recompile, window);
    }

    Request withWay(Way forced) {
        return new Request(metric, interval, depth, scope, forced, timersOnly, recompile, window);
    }

    Request withTimersOnly(boolean only) {
        return new Request(metric, interval, depth, scope, way, only, recompile, window);
    }

    public Request withRecompile(boolean again) {
        return new Request(metric, interval, depth, scope, way, timersOnly, again, window);
    }

    public Request withWindow(Duration time) {
        if (time.compareTo(SHORTEST_WINDOW) < 0 || time.compareTo(LONGEST_WINDOW) > 0) {
            throw new IllegalArgumentException("A window of " + Units.time(TimeUnit.NANOSECONDS.convert(time))
                    + " is not possible. Choose one from 10ms to a year, such as 5m.");
        }
        return new Request(metric, interval, depth, scope, way, timersOnly, recompile, time.toNanos());
    }

    boolean isInBytes() {
        return Units.isInBytes(metric);
    }

    /** Whether it needs the CPU clocks. */
    boolean isClocked() {
        return metric == Metric.CPU || metric == Metric.WALL;
    }

    boolean hasWindow() {
        return window != NO_WINDOW;
    }

    /** Whether hot code from before Sonde started is compiled again. A whole JVM is left alone unless it asks. */
    boolean recompiles() {
        return isClocked() && (recompile != null ? recompile : scope == Scope.TASK);
    }

    /** Settings text that {@link #parse(String)} reads back. */
    @Override
    public String toString() {
        return metric + ",interval=" + (isInBytes() ? Quantities.exactSize(interval) : Quantities.exactTime(interval))
                + ",depth=" + depth
                + (scope == null ? "" : ",scope=" + scope.name().toLowerCase(Locale.ROOT))
                + (way == null ? "" : ",engine=" + way.name().toLowerCase(Locale.ROOT))
                + (timersOnly ? ",clock=timer" : "") + (recompile == null ? "" : ",recompile=" + recompile)
                + (hasWindow() ? ",window=" + Quantities.exactTime(window) : "");
    }
}
