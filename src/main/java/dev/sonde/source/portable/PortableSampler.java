package dev.sonde.source.portable;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.EngineKind;
import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.model.Loss;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.source.EventSource;
import dev.sonde.source.Sampler;
import dev.sonde.store.Counters;
import dev.sonde.store.NativeMemoryCounters;
import dev.sonde.store.SampleCollector;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Feeds recordings without the native core, from a thread for each metric. Its monitor guards their samples. */
public final class PortableSampler implements Sampler {
    /** The most that it allows. */
    private static final int FLIGHT_RECORDER_DEPTH = 2048;

    private static final String POLLING_ASKED = "a recording has asked for engine=polling";

    private final long epoch = Sampler.measureEpoch();
    private final List<SampleCollector> collectors = new CopyOnWriteArrayList<>();
    private final Map<Metric, String> reasons = new EnumMap<>(Metric.class);
    private final Map<Metric, PollingSource> pollers = new EnumMap<>(Metric.class);
    private final JfrSource allocations = new JfrSource(Metric.ALLOC, this) {
        @Override
        JfrEventMapper newMapper() {
            return new AllocationEvents();
        }
    };
    private final JfrLiveSource live = new JfrLiveSource(this);
    private final InternalAccess access = new InternalAccess();
    private final Queue<CompletableFuture<?>> closing = new ConcurrentLinkedQueue<>();
    private final AtomicLong ownCpu = new AtomicLong();
    private final ObjLongConsumer<Metric> afterRound;

    /** @param afterRound is told, under this monitor, the time before which no more samples of a metric will come */
    public PortableSampler(ObjLongConsumer<Metric> afterRound) {
        this.afterRound = afterRound;
        for (Metric metric : List.of(Metric.CPU, Metric.WALL, Metric.LOCK)) {
            pollers.put(metric, new PollingSource(metric, this));
        }
    }

    /** Notes why the native core cannot serve, in whole sentences; or nothing if this sampler was asked for. */
    public synchronized void explain(Metric metric, String reason) {
        reasons.put(metric, reason);
    }

    @Override
    public EngineKind prepare(RecordingConfig config) {
        // The sooner, the less code is compiled without full debug information.
        String obstacle = config.engineKind() == EngineKind.POLLING ? POLLING_ASKED : access.obstacle();
        if (obstacle != null && config.metric() == Metric.LIVE) {
            throw new UnsupportedOperationException(obstacle);
        }
        LabelRegistry.open();
        // The first reading loads classes, and fails if their module is missing.
        var _ = counters();
        return EngineKind.PORTABLE;
    }

    @Override
    public void add(SampleCollector collector) {
        collectors.add(collector);
    }

    @Override
    public void remove(SampleCollector collector) {
        collectors.remove(collector);
    }

    @Override
    public void adjust() {
        for (PollingSource poller : pollers.values()) {
            poller.serve(collectors);
        }
        allocations.serve(collectors);
        live.serve(collectors);
    }

    /**
     * Measures the heap for a new collector of live objects. Not under this monitor.
     *
     * @throws UnsupportedOperationException if Flight Recorder does not list an object that is known to be alive
     */
    public void beginLive(SampleCollector collector) {
        Objects.requireNonNull(streamOf(Metric.LIVE)).catchUp();
        synchronized (this) {
            live.begin(collector);
        }
    }

    /** Null unless a thread of Sonde's has reached them. */
    public @Nullable JdkInternals internals() {
        return access.internalsIfReached();
    }

    @Override
    public synchronized void follow(SampleCollector collector) {
        adjust();
    }

    InternalAccess access() {
        return access;
    }

    /** Null if these collectors of one metric may have more than the JDK's public API gives. It completes "because …". */
    @Nullable
    String whyOnlyPolling(List<SampleCollector> ofOneMetric) {
        for (SampleCollector collector : ofOneMetric) {
            if (collector.config().engineKind() == EngineKind.POLLING) {
                return POLLING_ASKED;
            }
            if (collector.config().metric() == Metric.CPU
                    && ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
                return "the module jdk.jfr is missing";
            }
        }
        return access.obstacle();
    }

    /** Returns once Flight Recorder samples the metric, or has failed to; and at once if it is not to. */
    public void awaitFlightRecorder(Metric metric) {
        PollingThread thread = threadOf(metric);
        if (metric == Metric.CPU
                && thread != null
                && whyOnlyPolling(EventSource.collectorsOf(metric, collectors)) == null) {
            thread.executionSamples(EventSource.intervalFor(metric, collectors));
            try {
                Objects.requireNonNull(thread.stream()).awaitRecording();
            } catch (UnsupportedOperationException | LinkageError _) {
                // The rounds serve alone, and the note on the engine says so.
            }
        }
    }

    private synchronized @Nullable PollingThread threadOf(Metric metric) {
        PollingSource poller = pollers.get(metric);
        return poller == null ? null : poller.thread();
    }

    /** Flight Recorder cuts stacks at 64 frames. That is left alone if the program has started it, or has set it. */
    void deepenFlightRecorder(Metric metric) {
        JdkInternals internals =
                whyOnlyPolling(EventSource.collectorsOf(metric, collectors)) == null ? access.internals() : null;
        try {
            if (internals != null
                    && !FlightRecorder.isInitialized()
                    && internals.vmOptions().stream().noneMatch(option -> option.contains("stackdepth="))) {
                internals.setFlightRecorderDepth(FLIGHT_RECORDER_DEPTH);
            }
        } catch (ReflectiveOperationException | UnknownVmException _) {
            // Deep stacks then come from the rounds, or are marked as cut.
        }
    }

    JfrStreamThread stream(Metric metric, JfrEventMapper mapper) {
        JfrStreamThread stream = new JfrStreamThread(metric, mapper, this);
        stream.start();
        return stream;
    }

    private synchronized @Nullable JfrStreamThread streamOf(Metric metric) {
        PollingSource poller = pollers.get(metric);
        return poller != null ? poller.stream() : (metric == Metric.LIVE ? live : allocations).stream();
    }

    /** Counts CPU time as Sonde's own. */
    void charge(long cost) {
        ownCpu.addAndGet(cost);
    }

    /**
     * Shares out the samples of one round.
     *
     * @param upTo the time before which no more samples of this metric will come
     * @param samplingInterval the interval at which they are being taken
     * @param cost the CPU time that taking them took
     */
    synchronized void offer(Metric metric, long upTo, List<DecodedSample> samples, long samplingInterval, long cost) {
        charge(cost);
        for (DecodedSample sample : samples) {
            for (int i = 0; i < collectors.size() && !ProfilerThread.owns(sample.origin()); i++) {
                collectors.get(i).offer(sample, samplingInterval);
            }
        }
        afterRound.accept(metric, metric == Metric.LIVE ? live.completeUpTo(upTo, collectors) : upTo);
    }

    /** Counts as lost, for the thread of each sample, so many times its weight. */
    synchronized void lose(List<DecodedSample> samples, Loss cause, double times) {
        for (DecodedSample sample : samples) {
            for (SampleCollector collector : collectors) {
                collector.lose(sample, cause, Math.round((double) sample.weight() * times));
            }
        }
    }

    @Override
    public synchronized void failed(Throwable cause) {
        collectors.forEach(collector -> collector.failed(cause));
    }

    /** Runs work on the samples of a metric, once Flight Recorder has handed over what it has. */
    public ProfileData exclusively(Metric metric, Supplier<ProfileData> work) {
        JfrStreamThread stream = streamOf(metric);
        if (stream != null) {
            stream.catchUp();
        }
        ProfileData data;
        synchronized (this) {
            data = work.get();
        }
        for (CompletableFuture<?> closed = closing.poll(); closed != null; closed = closing.poll()) {
            closed.join();
        }
        return data;
    }

    /** A stop waits for Flight Recorder's recording to close, since Sonde's class loader may be closed right after. */
    void awaitLater(CompletableFuture<?> closed) {
        closing.removeIf(CompletableFuture::isDone);
        closing.add(closed);
    }

    @Override
    public Counters counters() {
        return new Counters(
                System.nanoTime(), ProcessClock.nanos(), ownCpu.get(), 0, 0, 0, 0, 0, 0, 0, NativeMemoryCounters.ZERO);
    }

    @Override
    public int systemId() {
        return 0;
    }

    @Override
    public long epoch() {
        return epoch;
    }

    @Override
    public List<String> complete(SampleCollector collector, long time) {
        RecordingConfig config = collector.config();
        if (config.metric() == Metric.LIVE) {
            live.handOver(collector);
        }
        String reason = reasons.getOrDefault(config.metric(), "");
        String engine = "Engine: the portable sampler" + (reason.isEmpty() ? ", as asked." : ". " + reason);
        JfrStreamThread stream = streamOf(config.metric());
        boolean isRecorded = stream != null && stream.isRecording();
        String obstacle = whyOnlyPolling(EventSource.collectorsOf(config.metric(), collectors));
        PollingThread thread = threadOf(config.metric());
        obstacle = obstacle == null && thread != null ? thread.whyNotAllVirtualThreads() : obstacle;
        List<String> notes = new ArrayList<>(List.of(engine));
        notes.addAll(PortableNotes.of(config, obstacle, isRecorded));
        if (stream != null && !config.isInBytes() && (obstacle != null || config.metric() == Metric.LOCK)) {
            notes.add(PortableNotes.onVirtualThreads(config.metric(), isRecorded));
        }
        return notes;
    }
}
