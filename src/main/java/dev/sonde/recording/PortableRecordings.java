package dev.sonde.recording;

import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Metrics;
import dev.sonde.sample.Metric;
import dev.sonde.source.portable.PortableSampler;
import dev.sonde.store.ConsumerThread;
import dev.sonde.vm.JdkInternals;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The process's one portable sampler, and the manager of its recordings. */
final class PortableRecordings {
    private static final PortableSampler SAMPLER = new PortableSampler(PortableRecordings::tend);
    private static final RecordingManager MANAGER = new RecordingManager(SAMPLER, SAMPLER::exclusively);

    private PortableRecordings() {}

    /** @param reason why the native core cannot serve, in whole sentences; or empty if this sampler was asked for */
    static Recording prepare(RecordingConfig config, @Nullable ConsumerThread consumer, String reason) {
        if (Metrics.isNativeMemory(config.metric()) || Metrics.isCounter(config.metric())) {
            throw new UnsupportedOperationException(
                    reason.isEmpty()
                            ? "The portable sampler cannot sample " + config.metric() + ". Leave out the engine."
                            : reason.contains(config.metric().toString())
                                    ? reason
                                    : reason + " Only Sonde's native core can sample " + config.metric() + '.');
        }
        try {
            Recording recording;
            synchronized (SAMPLER) {
                recording = MANAGER.prepare(config, consumer);
                SAMPLER.explain(config.metric(), reason);
            }
            if (config.metric() == Metric.LIVE) {
                beginLive(recording);
            }
            return recording;
        } catch (UnsupportedOperationException | LinkageError e) {
            String cause = e instanceof LinkageError
                    ? "a module is missing. Give --add-modules java.management,jdk.jfr"
                    : e.getMessage();
            throw new UnsupportedOperationException(
                    (reason + " The portable sampler cannot sample " + config.metric() + ": " + cause + '.').strip(),
                    e);
        }
    }

    private static void beginLive(Recording recording) {
        try {
            SAMPLER.beginLive(Objects.requireNonNull(recording.collector()));
        } catch (RuntimeException | Error e) {
            recording.abandon();
            throw e;
        }
    }

    static @Nullable JdkInternals internals() {
        return SAMPLER.internals();
    }

    /** An agent does not call this, since Flight Recorder's start would fix settings before the program has made them. */
    static void awaitFlightRecorder(RecordingConfig config) {
        SAMPLER.awaitFlightRecorder(config.metric());
    }

    private static void tend(Metric metric, long completeUpTo) {
        MANAGER.tend(metric, completeUpTo);
    }
}
