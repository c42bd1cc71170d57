package dev.sonde.engine;

import dev.sonde.hotspot.Internals;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link Ticker} going for each interval of wall time and of lock waits. So a recording's ticks follow each
 * other without a gap, whatever other recordings come and go.
 */
final class Tickers {
    private final Internals internals;
    private final List<Ticker> tickers = new CopyOnWriteArrayList<>();

    Tickers(Internals internals) {
        this.internals = internals;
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

    void serve(List<Recording> recordings) {
        for (Ticker ticker : List.copyOf(tickers)) {
            if (!isWanted(ticker, recordings)) {
                ticker.finish();
                tickers.remove(ticker);
            }
        }
        for (Recording recording : recordings) {
            Request request = recording.request();
            if (request.isObserved() && tickerFor(request) == null) {
                Ticker ticker = new Ticker(internals, request.metric(), request.interval());
                ticker.begin();
                tickers.add(ticker);
            }
        }
    }

    private static boolean isWanted(Ticker ticker, List<Recording> recordings) {
        for (Recording recording : recordings) {
            if (ticker.suits(recording.request())) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Ticker tickerFor(Request request) {
        for (Ticker ticker : tickers) {
            if (ticker.suits(request)) {
                return ticker;
            }
        }
        return null;
    }

    /** Has a task's thread observed at every tick from now on. Any thread may call it. */
    void follow(Recording recording) {
        Ticker ticker = tickerFor(recording.request());
        if (ticker != null) {
            ticker.follow(recording);
        }
    }

    boolean haveOpenTickBefore(long time) {
        for (Ticker ticker : tickers) {
            if (ticker.hasOpenTickBefore(time)) {
                return true;
            }
        }
        return false;
    }
}
