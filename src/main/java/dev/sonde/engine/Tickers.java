package dev.sonde.engine;

import dev.sonde.hotspot.Internals;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Ticker} going for one metric, as fast as the most demanding of its recordings needs. */
final class Tickers {
    private final Internals internals;
    private final Metric metric;
    private @Nullable Ticker ticker;
    private long interval = Long.MAX_VALUE;

    Tickers(Internals internals, Metric metric) {
        this.internals = internals;
        this.metric = metric;
    }

    /** That of the latest ticker, whose samples may still be in the ring. */
    long interval() {
        return interval;
    }

    /** The least interval of a metric, or {@link Long#MAX_VALUE} if nobody records it. */
    static long intervalFor(Metric metric, List<Recording> recordings) {
        long least = Long.MAX_VALUE;
        for (Recording recording : recordings) {
            least = recording.request().metric() == metric
                    ? Math.min(least, recording.request().interval())
                    : least;
        }
        return least;
    }

    /** A copy, which another thread may keep. */
    static List<Recording> recordingsOf(Metric metric, List<Recording> all) {
        List<Recording> own = new ArrayList<>(all);
        own.removeIf(recording -> recording.request().metric() != metric);
        return own;
    }

    void serve(List<Recording> all) {
        List<Recording> own = recordingsOf(metric, all);
        long wanted = intervalFor(metric, own);
        if (ticker != null && wanted != interval) {
            ticker.finish();
            ticker = null;
        }
        if (ticker != null) {
            ticker.serve(own);
        } else if (!own.isEmpty()) {
            Ticker next = new Ticker(internals, metric, wanted, own);
            next.start();
            ticker = next;
            interval = wanted;
        }
    }
}
