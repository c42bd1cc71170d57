package dev.sonde.recording;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.model.Metrics;
import dev.sonde.sample.Sample;
import dev.sonde.source.AllocationSource;
import dev.sonde.store.ConsumerThread;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.MonitorWait;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one way in to sampling. */
public final class Recordings {
    private static volatile boolean hasUsedPortable;

    private Recordings() {}

    /** Asking {@link PortableRecordings} would make its sampler. */
    static boolean hasUsedPortable() {
        return hasUsedPortable;
    }

    /**
     * Starts a recording, of the whole JVM unless the request says otherwise.
     *
     * @throws UnsupportedOperationException if this system or VM cannot be sampled as asked
     * @throws IllegalStateException if no clock can be started
     */
    public static Recording start(RecordingConfig config) {
        return start(config, null);
    }

    /** What Sonde's own walker has lost on this VM so far; nothing where it does not serve. */
    public static Optional<Abilities> abilities() {
        return Core.isLoaded()
                ? ReaderThread.call((sampler, _) -> Optional.ofNullable(sampler.abilities()))
                : Optional.empty();
    }

    /** The monitor that a thread waits for, as the core sees it. Its owner may be one of these virtual threads. */
    public static Optional<MonitorWait> monitorAwaitedBy(Thread thread, List<Thread> virtual) {
        return ReaderThread.call((sampler, _) -> Optional.ofNullable(sampler.monitorAwaitedBy(thread, virtual)));
    }

    /** Keeps a thread of Sonde's, whose name must begin with {@code sonde-}, out of all profiles. */
    public static void leaveOut(Thread thread) {
        ProfilerThread.note(thread);
    }

    /** Has the VM sample the calling thread's allocations from now on, if any are sampled. */
    public static void primeCallingThread() {
        AllocationSource.primeCallingThread();
    }

    /** As {@link #start(Request)}, with someone to hand each sample to. */
    public static Recording start(RecordingConfig config, @Nullable Consumer<? super Sample> consumer) {
        Recording recording = prepare(config, consumer);
        try {
            if (recording.engine() == EngineKind.PORTABLE) {
                PortableRecordings.awaitFlightRecorder(config);
            }
            recording.begin();
        } catch (RuntimeException | Error e) {
            recording.abandon();
            throw e;
        }
        return recording;
    }

    /** Has the samples taken, but none counts until the recording begins. */
    static Recording prepare(RecordingConfig config, @Nullable Consumer<? super Sample> consumer) {
        ConsumerThread consumerThread = consumer == null ? null : new ConsumerThread(consumer);
        if (config.engineKind() == EngineKind.PORTABLE || config.engineKind() == EngineKind.POLLING) {
            hasUsedPortable = true;
            return PortableRecordings.prepare(config, consumerThread, "");
        }
        Recording recording;
        try {
            recording = ReaderThread.call((_, manager) -> manager.prepare(config, consumerThread));
        } catch (UnsupportedOperationException e) {
            if (config.engineKind() != null) {
                throw e;
            }
            hasUsedPortable = true;
            return PortableRecordings.prepare(config, consumerThread, String.valueOf(e.getMessage()));
        }
        if (Metrics.isOfHeap(config.metric())) {
            AllocationSource.primeCallingThread();
        }
        return recording;
    }
}
