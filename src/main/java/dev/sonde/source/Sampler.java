package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.EngineKind;
import dev.sonde.store.Counters;
import dev.sonde.store.SampleCollector;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Runs a set of {@link EventSource}s, and offers their samples to collectors. There are two: with the native core, and
 * without it. Unless a method says otherwise, the caller must have the sampler to itself.
 */
public interface Sampler {
    /**
     * The engine that will serve these settings.
     *
     * @throws UnsupportedOperationException with the cause and the fix, if there is none
     */
    EngineKind prepare(RecordingConfig config);

    /** Any thread may call it. The sources learn of it in {@link #adjust}. */
    void add(SampleCollector collector);

    void remove(SampleCollector collector);

    /** Starts, changes and stops the sources, as the collectors need. */
    void adjust();

    /** Has the thread of a collector's task observed from now on. Any thread may call it. */
    void follow(SampleCollector collector);

    /** Hands the collector all its samples up to this time, and returns sentences on how they were taken. */
    List<String> complete(SampleCollector collector, long time);

    /** Tells the collectors that some of their samples are missing. */
    void failed(Throwable cause);

    /** Any thread may read them while there is a collector. */
    Counters counters();

    /** The system's id of the calling thread, if samples bear such ids; else 0. Any thread may call it. */
    int systemId();

    /** What turns {@link System#nanoTime()} into nanoseconds since 1970. */
    long epoch();

    /** Any delay between the two clocks lowers it. */
    static long measureEpoch() {
        long best = Long.MIN_VALUE;
        for (int i = 0; i < 3; i++) {
            best = Math.max(best, Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS) - System.nanoTime());
        }
        return best;
    }
}
