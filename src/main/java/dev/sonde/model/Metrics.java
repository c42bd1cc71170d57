package dev.sonde.model;

import dev.sonde.sample.Metric;

/** What metrics have in common. */
public final class Metrics {
    private Metrics() {}

    public static boolean isTime(Metric metric) {
        return metric == Metric.CPU || metric == Metric.WALL || metric == Metric.LOCK;
    }

    public static boolean isOfHeap(Metric metric) {
        return metric == Metric.ALLOC || metric == Metric.LIVE;
    }

    public static boolean isNativeMemory(Metric metric) {
        return metric == Metric.NATIVEMEM || metric == Metric.NATIVELIVE;
    }

    /** Whether it is one of perf's events. */
    public static boolean isCounter(Metric metric) {
        return !isTime(metric) && !isOfHeap(metric) && !isNativeMemory(metric);
    }

    /** Whether it is what remains at a moment, and no sum over a stretch of time. */
    public static boolean isLevel(Metric metric) {
        return metric == Metric.LIVE || metric == Metric.NATIVELIVE;
    }
}
