package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.store.SampleCollector;
import dev.sonde.vm.JdkInternals;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link TickerThread} going for each interval of wall time and of lock waits. So a recording's ticks follow each
 * other without a gap, whatever other recordings come and go.
 */
final class TickSource implements EventSource {
    private final JdkInternals internals;
    private final List<TickerThread> tickers = new CopyOnWriteArrayList<>();

    TickSource(JdkInternals internals) {
        this.internals = internals;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        for (TickerThread ticker : List.copyOf(tickers)) {
            if (!ticker.isRunning() || !isWanted(ticker, collectors)) {
                ticker.finish();
                tickers.remove(ticker);
            }
        }
        for (SampleCollector collector : collectors) {
            RecordingConfig config = collector.config();
            if (config.isObserved() && tickerFor(config) == null) {
                TickerThread ticker = new TickerThread(internals, config.metric(), config.interval());
                // Listed first: the heap may run out at either step, and an unlisted thread would outlive the ring.
                tickers.add(ticker);
                ticker.begin();
            }
        }
    }

    private static boolean isWanted(TickerThread ticker, List<SampleCollector> collectors) {
        for (SampleCollector collector : collectors) {
            if (ticker.suits(collector.config())) {
                return true;
            }
        }
        return false;
    }

    private @Nullable TickerThread tickerFor(RecordingConfig config) {
        for (TickerThread ticker : tickers) {
            if (ticker.suits(config)) {
                return ticker;
            }
        }
        return null;
    }

    /** Has a task's thread observed at every tick from now on. Any thread may call it. */
    void follow(SampleCollector collector) {
        TickerThread ticker = tickerFor(collector.config());
        if (ticker != null) {
            ticker.follow(collector.scope());
        }
    }

    boolean haveOpenTickBefore(long time) {
        for (TickerThread ticker : tickers) {
            if (ticker.hasOpenTickBefore(time)) {
                return true;
            }
        }
        return false;
    }
}
