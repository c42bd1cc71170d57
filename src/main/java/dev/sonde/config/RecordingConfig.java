package dev.sonde.config;

import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.model.Metrics;
import dev.sonde.model.OwnCode;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one recording asks of the engine. Every instance is valid.
 *
 * @param interval in nanoseconds, bytes or events, as the metric is
 * @param scope null where the way of starting decides
 * @param engineKind null for the best that works
 * @param recompile null where the scope decides
 * @param window how many nanoseconds to keep
 * @param app the patterns of the user's own code, or null where the way of launching decides
 */
public record RecordingConfig(
        Metric metric,
        long interval,
        int depth,
        @Nullable Scope scope,
        @Nullable EngineKind engineKind,
        boolean timersOnly,
        @Nullable Boolean recompile,
        long window,
        @Nullable String app) {

    /** Whose samples count. */
    public enum Scope {
        TASK,
        JVM
    }

    /** The options of the settings text. */
    public static final List<String> OPTIONS =
            List.of("interval", "depth", "scope", "engine", "clock", "recompile", "window", "app");

    private static final long MAX_BYTES = 1 << 30;
    public static final long MIN_INTERVAL = 100_000;
    private static final long MAX_INTERVAL = 3_600_000_000_000L;
    private static final long MAX_PERIOD = 1_000_000_000_000L;
    private static final long NO_WINDOW = Long.MAX_VALUE;
    private static final Duration MIN_WINDOW = Duration.ofMillis(10);
    private static final Duration MAX_WINDOW = Duration.ofDays(365);
    private static final int DEFAULT_DEPTH = 2048;

    public RecordingConfig {
        if (Units.isInBytes(metric) && (interval < 1 || interval > MAX_BYTES)) {
            throw new IllegalArgumentException("An interval of " + Units.bytes(interval)
                    + " is not possible. Choose one from 1 byte to 1g, such as 512k.");
        }
        if (Metrics.isCounter(metric) && (interval < leastPeriod(metric) || interval > MAX_PERIOD)) {
            throw new IllegalArgumentException("A period of " + Units.count(interval) + " is not possible for " + metric
                    + ". Choose one from " + Units.count(leastPeriod(metric)) + " to " + Units.count(MAX_PERIOD) + '.');
        }
        if (Metrics.isTime(metric) && (interval < MIN_INTERVAL || interval > MAX_INTERVAL)) {
            throw impossibleInterval(Units.time(interval));
        }
        if (metric != Metric.CPU && engineKind == EngineKind.ASGCT) {
            throw new IllegalArgumentException("engine=asgct can sample only cpu. For " + metric + ", leave it out.");
        }
        if (depth < 1 || depth > Core.MAX_DEPTH) {
            throw impossibleDepth(String.valueOf(depth));
        }
    }

    /** The processor's events come so fast that a thread would do little but take samples. */
    private static long leastPeriod(Metric counter) {
        return switch (counter) {
            case PAGE_FAULTS, MINOR_FAULTS, MAJOR_FAULTS -> 1;
            case CYCLES, INSTRUCTIONS, BRANCHES -> 100_000;
            default -> 1_000;
        };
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
    public static RecordingConfig of(Metric metric) {
        long interval = switch (metric) {
            case CPU, WALL -> 10_000_000;
            case LOCK -> 1_000_000;
            case ALLOC, LIVE, NATIVEMEM, NATIVELIVE -> 512 << 10;
            case PAGE_FAULTS, MINOR_FAULTS -> 100;
            case MAJOR_FAULTS -> 1;
            case CYCLES, INSTRUCTIONS -> 10_000_000;
            case BRANCHES -> 1_000_000;
            case CACHE_REFERENCES, L1_DCACHE_LOAD_MISSES -> 100_000;
            case CACHE_MISSES, BRANCH_MISSES, LLC_LOAD_MISSES, DTLB_LOAD_MISSES -> 10_000;
        };
        return new RecordingConfig(metric, interval, DEFAULT_DEPTH, null, null, false, null, NO_WINDOW, null);
    }

    /** The defaults of the perf event with this name. */
    public static RecordingConfig ofCounter(String name) {
        Metric metric = MetricNames.parse(name);
        if (!Metrics.isCounter(metric)) {
            throw new IllegalArgumentException("'" + name + "' is a metric, and none of perf's events. Call parse.");
        }
        return of(metric);
    }

    /** Reads settings text, such as {@code cpu,interval=1ms}. */
    public static RecordingConfig parse(String text) {
        List<RecordingConfig> all = parseSeveral(text, List.of());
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
    public static List<RecordingConfig> parseSeveral(String text, List<String> otherOptions) {
        return ConfigParser.parse(text, otherOptions);
    }

    /** Whether its samples are observations of threads, at ticks. */
    public boolean isObserved() {
        return metric == Metric.WALL || metric == Metric.LOCK;
    }

    public RecordingConfig withIntervalBytes(long bytes) {
        requireNoCounter();
        if (!isInBytes()) {
            throw new IllegalArgumentException("The interval of " + metric + " is a time, not " + Units.bytes(bytes)
                    + ". Call interval(Duration), or write one such as 1ms.");
        }
        return new RecordingConfig(metric, bytes, depth, scope, engineKind, timersOnly, recompile, window, app);
    }

    public RecordingConfig withInterval(Duration time) {
        requireNoCounter();
        if (isInBytes()) {
            throw new IllegalArgumentException("The interval of " + metric + " is in bytes, not a time such as "
                    + Units.time(TimeUnit.NANOSECONDS.convert(time))
                    + ". Call intervalBytes, or write one such as 512k.");
        }
        if (time.abs().compareTo(Duration.ofNanos(Long.MAX_VALUE)) > 0) {
            throw impossibleInterval(time.toString());
        }
        return new RecordingConfig(
                metric, time.toNanos(), depth, scope, engineKind, timersOnly, recompile, window, app);
    }

    private void requireNoCounter() {
        if (Metrics.isCounter(metric)) {
            throw new IllegalArgumentException("The interval of " + metric
                    + " is a number of events. Call intervalEvents, or write one such as 1000.");
        }
    }

    public RecordingConfig withIntervalEvents(long events) {
        if (!Metrics.isCounter(metric)) {
            throw new IllegalArgumentException("The interval of " + metric + " is no number of events. Call "
                    + (isInBytes() ? "intervalBytes." : "interval(Duration)."));
        }
        return new RecordingConfig(metric, events, depth, scope, engineKind, timersOnly, recompile, window, app);
    }

    public RecordingConfig withDepth(int frames) {
        return new RecordingConfig(metric, interval, frames, scope, engineKind, timersOnly, recompile, window, app);
    }

    public RecordingConfig withScope(Scope owner) {
        return new RecordingConfig(metric, interval, depth, owner, engineKind, timersOnly, recompile, window, app);
    }

    RecordingConfig withEngine(EngineKind forced) {
        return new RecordingConfig(metric, interval, depth, scope, forced, timersOnly, recompile, window, app);
    }

    RecordingConfig withTimersOnly(boolean only) {
        return new RecordingConfig(metric, interval, depth, scope, engineKind, only, recompile, window, app);
    }

    public RecordingConfig withRecompile(boolean again) {
        return new RecordingConfig(metric, interval, depth, scope, engineKind, timersOnly, again, window, app);
    }

    public RecordingConfig withWindow(Duration time) {
        if (time.compareTo(MIN_WINDOW) < 0 || time.compareTo(MAX_WINDOW) > 0) {
            throw new IllegalArgumentException("A window of " + Units.time(TimeUnit.NANOSECONDS.convert(time))
                    + " is not possible. Choose one from 10ms to a year, such as 5m.");
        }
        return new RecordingConfig(
                metric, interval, depth, scope, engineKind, timersOnly, recompile, time.toNanos(), app);
    }

    public RecordingConfig withApp(String patterns) {
        if (patterns.contains(",")) {
            throw new IllegalArgumentException("Put + between the patterns of app, as in com.acme+org.acme.");
        }
        var _ = OwnCode.parse(patterns);
        return new RecordingConfig(
                metric, interval, depth, scope, engineKind, timersOnly, recompile, window, patterns.strip());
    }

    public boolean isInBytes() {
        return Units.isInBytes(metric);
    }

    /** Whether it needs the CPU clocks. */
    public boolean isClocked() {
        return metric == Metric.CPU || metric == Metric.WALL;
    }

    public boolean hasWindow() {
        return window != NO_WINDOW;
    }

    /** Whether hot code from before Sonde started is compiled again. A whole JVM is left alone unless it asks. */
    public boolean recompiles() {
        return isClocked() && (recompile != null ? recompile : scope == Scope.TASK);
    }

    /** Settings text that {@link #parse(String)} reads back. */
    @Override
    public String toString() {
        String every = Metrics.isCounter(metric)
                ? Long.toString(interval)
                : isInBytes() ? Quantities.exactSize(interval) : Quantities.exactTime(interval);
        return metric + ",interval=" + every
                + ",depth=" + depth
                + (scope == null ? "" : ",scope=" + scope.name().toLowerCase(Locale.ROOT))
                + (engineKind == null ? "" : ",engine=" + engineKind.name().toLowerCase(Locale.ROOT))
                + (timersOnly ? ",clock=timer" : "") + (recompile == null ? "" : ",recompile=" + recompile)
                + (hasWindow() ? ",window=" + Quantities.exactTime(window) : "") + (app == null ? "" : ",app=" + app);
    }
}
