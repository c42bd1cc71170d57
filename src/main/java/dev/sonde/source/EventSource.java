package dev.sonde.source;

import dev.sonde.sample.Metric;
import dev.sonde.store.SampleCollector;
import java.util.ArrayList;
import java.util.List;

/** One way of getting samples. */
public interface EventSource {
    /**
     * Takes samples as often as the most demanding of these collectors needs, and none if none needs any. If it throws,
     * it may be called again.
     */
    void serve(List<SampleCollector> collectors);

    /** The least interval of a metric, or {@link Long#MAX_VALUE} if nobody records it. */
    static long intervalFor(Metric metric, List<SampleCollector> collectors) {
        long least = Long.MAX_VALUE;
        for (SampleCollector collector : collectors) {
            if (collector.config().metric() == metric) {
                least = Math.min(least, collector.config().interval());
            }
        }
        return least;
    }

    /** A copy, which another thread may keep. */
    static List<SampleCollector> collectorsOf(Metric metric, List<SampleCollector> all) {
        List<SampleCollector> own = new ArrayList<>(all);
        own.removeIf(collector -> collector.config().metric() != metric);
        return own;
    }
}
