package dev.sonde.codec.pprof;

import dev.sonde.model.Metrics;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.util.List;

/** What profilers call the metrics. Sonde writes the first name of each list, and reads them all. */
public final class SampleTypes {
    static final String COUNT = "count";

    private SampleTypes() {}

    public static String name(Metric metric) {
        return weights(metric).getFirst();
    }

    public static String unit(Metric metric) {
        return Metrics.isTime(metric) ? "nanoseconds" : Units.isInBytes(metric) ? "bytes" : COUNT;
    }

    /** What the interval is measured in. */
    public static String period(Metric metric) {
        return Units.isInBytes(metric) ? "space" : name(metric);
    }

    static List<String> weights(Metric metric) {
        return switch (metric) {
            case CPU -> List.of("cpu", "cpu-time", "cpu_time");
            case WALL -> List.of("wall", "wall-time", "wall_time");
            case ALLOC -> List.of("alloc_space", "alloc-size", "alloc_size", "alloc-space", "allocations");
            case LIVE -> List.of("inuse_space", "space", "heap-live-size", "heap-space");
            case LOCK -> List.of("delay", "lock-time", "locks");
            case NATIVEMEM -> List.of("native_alloc_space", "malloc");
            case NATIVELIVE -> List.of("native_inuse_space");
            default -> List.of(metric.toString(), metric + "_event");
        };
    }

    /** The types that count samples. Go's {@code alloc_objects} and {@code inuse_objects} are scaled up, and do not. */
    static List<String> counts(Metric metric) {
        return switch (metric) {
            case CPU -> List.of("samples", "sample", "cpu-samples");
            case WALL -> List.of("wall_samples", "samples", "sample");
            case ALLOC -> List.of("alloc_samples");
            case LIVE -> List.of("inuse_samples");
            case LOCK -> List.of("lock_samples", "contentions");
            case NATIVEMEM -> List.of("native_alloc_samples");
            case NATIVELIVE -> List.of("native_inuse_samples");
            default -> List.of(metric + "_sample");
        };
    }

    /** How many of the metric's own unit make this one, or 0 if it measures something else. */
    static long scale(Metric metric, String unit) {
        if (Metrics.isCounter(metric)) {
            return unit.equals(COUNT) ? 1 : 0;
        }
        if (Units.isInBytes(metric)) {
            return switch (unit) {
                case "bytes", "byte" -> 1;
                case "kilobytes", "kb" -> 1 << 10;
                case "megabytes", "mb" -> 1 << 20;
                default -> 0;
            };
        }
        return switch (unit) {
            case "nanoseconds", "nanosecond", "ns" -> 1;
            case "microseconds", "microsecond", "us" -> 1_000;
            case "milliseconds", "millisecond", "ms" -> 1_000_000;
            case "seconds", "second", "s" -> 1_000_000_000;
            default -> 0;
        };
    }
}
