package dev.sonde.store;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.EngineKind;
import dev.sonde.core.PerfEvents;
import dev.sonde.core.RawTick;
import dev.sonde.core.SampleHeader;
import dev.sonde.core.SampleView;
import dev.sonde.core.WalkResult;
import dev.sonde.decode.DecodedSample;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.decode.SampleOwner;
import dev.sonde.label.Spans;
import dev.sonde.model.Event;
import dev.sonde.model.Loss;
import dev.sonde.model.Metrics;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.sample.Metric;
import dev.sonde.thread.AllocationCounters;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Is offered all samples, keeps those of one recording, and makes its profile. Only the thread that its sampler allows
 * may use it, but for the getters.
 */
public final class SampleCollector {
    /** With fewer, the mean interval says nothing. */
    private static final int MIN_SAMPLES_FOR_MEAN = 20;

    private final RecordingConfig config;
    private final EngineKind engine;
    private final RecordingScope scope;
    private final long epoch;
    private final boolean hasConsumer;
    private final SlidingWindow window;
    private final SampleSink sink;
    private final SpanCollector spans;
    private final @Nullable LiveObjects live;
    private final @Nullable AllocationMeter meter;
    private @Nullable ObservedTime observed;
    private long openedAt = Long.MAX_VALUE;
    private long cpuSamples;
    private long cpuNanos;

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    public SampleCollector(RecordingConfig config, EngineKind engine, long epoch, @Nullable ConsumerThread consumer) {
        this.config = config;
        this.engine = engine;
        this.epoch = epoch;
        scope = new RecordingScope(config);
        hasConsumer = consumer != null;
        window = new SlidingWindow(config, epoch);
        sink = new SampleSink(config, epoch, window, consumer);
        spans = new SpanCollector(scope, window);
        boolean isPortable = engine == EngineKind.PORTABLE;
        live = Metrics.isLevel(config.metric()) && !isPortable ? new LiveObjects(config.interval()) : null;
        AllocationCounters counters =
                config.metric() == Metric.ALLOC && isPortable && !config.hasWindow() ? AllocationCounters.PROVEN : null;
        meter = counters == null ? null : new AllocationMeter(counters, scope);
    }

    /** Null unless its total comes from the JDK's counters. */
    public @Nullable AllocationMeter meter() {
        return meter;
    }

    public RecordingConfig config() {
        return config;
    }

    /** The interval that it needs now, which grows when it would track too many objects. */
    public long interval() {
        return live == null ? config.interval() : live.interval();
    }

    public EngineKind engine() {
        return engine;
    }

    public RecordingScope scope() {
        return scope;
    }

    /** Begins the accounts, once samples are being taken. */
    public void open(Counters counters) {
        window.turn(counters);
        openedAt = counters.time();
        Spans.listen(spans);
    }

    private boolean isOpen() {
        return openedAt != Long.MAX_VALUE;
    }

    /** Whether it must have its samples soon after they are taken. */
    public boolean isUrgent() {
        return hasConsumer || Spans.areInUse() || scope.end() != Long.MAX_VALUE || isSliceDue(System.nanoTime());
    }

    /** Whether it will not be {@linkplain #isUrgent urgent} before its end. */
    public boolean isPatient() {
        return !hasConsumer && !config.hasWindow() && !Spans.areInUse();
    }

    public boolean isSliceDue(long now) {
        return isOpen() && now < scope.end() && window.isDue(now);
    }

    /** Lets go of what has left the window. */
    public void beginSlice(Counters counters) {
        window.turn(counters);
        sink.forgetStacks();
    }

    public void failed(Throwable cause) {
        if (isOpen()) {
            window.account().failed(cause);
        }
    }

    /** Where CPU samples now go, or null if each must be offered. */
    public @Nullable SampleStore storeForRepeats() {
        return config.metric() == Metric.CPU && isOpen() && !hasConsumer ? window.store() : null;
    }

    /** Counts samples in its scope that were put straight into that store. */
    public void countRepeats(long count, long nanos) {
        window.account().countRepeats(nanos);
        cpuSamples += count;
        cpuNanos += nanos;
    }

    /** What turns {@link System#nanoTime()} into nanoseconds since 1970. */
    public long epoch() {
        return epoch;
    }

    /**
     * A sample from a clock, or an observation.
     *
     * @return the sample as it was stored, if all that are like it would be stored in the same way
     */
    public @Nullable Event offer(SampleView sample, SampleOwner owner, SampleDecoder decoder) {
        boolean isClocks = sample.source() == SampleView.Source.CLOCK && sample.engineKind() == engine;
        if (config.metric() == Metric.CPU && isClocks && sample.isCompilingSonde()) {
            if (sample.time() >= openedAt && sample.time() <= scope.end()) {
                window.account().countCompilingSonde(sample, sample.weight());
            }
        } else if (config.metric() == Metric.CPU && isClocks && !sample.isRequested()) {
            Origin origin = admit(sample, sample.weight(), owner);
            if (origin != null) {
                cpuSamples++;
                cpuNanos += sample.weight();
                return sink.offer(sample, origin, decoder);
            }
        } else if (sample.source() == SampleView.Source.COUNTER) {
            boolean isOwn = Metrics.isCounter(config.metric()) && PerfEvents.of(config.metric()) == sample.perfEvent();
            Origin origin = isOwn ? admit(sample, sample.weight(), owner) : null;
            if (origin != null) {
                var _ = sink.offer(sample, origin, decoder);
            }
        } else if (isClocks && observed != null) {
            observed.answer(sample, scope.originOf(sample, owner), decoder);
        } else if (isOwnTick(sample.source(), sample.interval(), sample.time())) {
            observe(sample, owner, decoder);
        }
        return null;
    }

    public void offer(RawTick tick) {
        if (isOwnTick(tick.source(), tick.interval(), tick.time())) {
            observedTime().closeTick(tick);
        }
    }

    public void offer(SampleView sample, SampleOwner owner, SampleDecoder decoder, AllocationSample allocation) {
        boolean isOwn = sample.source() == SampleView.Source.ALLOCATION
                ? Metrics.isOfHeap(config.metric())
                : Metrics.isNativeMemory(config.metric());
        Origin origin = isOwn ? admit(sample, allocation.weight(), owner) : null;
        if (origin != null) {
            sink.offerAllocation(allocation, origin, decoder, live);
        }
    }

    /** A sample that needs no decoding, and the interval at which such are being taken. */
    public void offer(DecodedSample sample, long interval) {
        // What wall time holds outside a task is mostly idle, and so no sign of work that has escaped it.
        long counted = sample.metric() == Metric.WALL ? 0 : sample.weight();
        if (config.metric() == sample.metric()
                && admit(sample, counted, new SampleOwner(sample.origin(), sample.tasks())) != null) {
            sink.offer(sample, interval);
        }
    }

    /** Counts a loss, if it would keep a sample of the same thread and time. */
    public void lose(DecodedSample like, Loss loss, long weight) {
        if (config.metric() == like.metric() && scope.covers(like, new SampleOwner(like.origin(), like.tasks()))) {
            window.account().lose(loss, weight);
        }
    }

    /** Takes the objects that are alive now, in place of all that it had. */
    public void replaceSamples(List<DecodedSample> alive) {
        window.renewStore();
        alive.forEach(sample -> offer(sample, Long.MAX_VALUE));
    }

    private void observe(SampleView sample, SampleOwner owner, SampleDecoder decoder) {
        if (sample.isOfOwner()) {
            observedTime().observeOwner(sample, owner.origin(), decoder);
            return;
        }
        Thread own = scope.taskThread();
        boolean isTaskThread = own != null && sample.threadId() == own.threadId();
        boolean isBusy = config.metric() == Metric.LOCK || sample.outcome() == WalkResult.RUNNING;
        long counted = isBusy ? Math.round(sample.threads() * (double) config.interval()) : 0;
        Origin origin = admit(sample, counted, isTaskThread ? scope.inTask(owner) : owner);
        observedTime().observe(sample, origin, isTaskThread, decoder);
    }

    private boolean isOwnTick(SampleView.Source source, long interval, long time) {
        return config.isObserved()
                && source == (config.metric() == Metric.WALL ? SampleView.Source.WALL : SampleView.Source.LOCK)
                && interval == config.interval()
                && scope.spans(time);
    }

    private ObservedTime observedTime() {
        if (observed == null) {
            observed = new ObservedTime(
                    sink, window, config.metric() == Metric.WALL, scope.taskThread() != null, scope.start());
        }
        return observed;
    }

    /** Counts a sample, and says whose it is if it is in scope. */
    private @Nullable Origin admit(SampleHeader sample, long weight, SampleOwner owner) {
        if (sample.time() < openedAt || sample.time() > scope.end()) {
            return null;
        }
        if (sample.time() < scope.start()) {
            window.account().countEarly(sample, weight);
            return null;
        }
        Origin origin = scope.originOf(sample, owner);
        if (origin != null) {
            window.account().countInScope(sample, weight);
        } else if (weight > 0) {
            window.account().countOutOfScope(sample, weight, owner.origin(), scope.isInOtherTask(owner));
        }
        return origin;
    }

    /** The mean interval between its samples so far, or 0 if they are too few to tell. */
    public long achievedInterval() {
        if (observed != null) {
            return observed.achievedInterval();
        }
        return cpuSamples < MIN_SAMPLES_FOR_MEAN ? 0 : cpuNanos / cpuSamples;
    }

    /** What it holds up to the counters' time. */
    public ProfileData profile(Counters counters, List<String> samplersNotes) {
        long now = counters.time();
        if (scope.hasStarted() && config.isObserved() && engine != EngineKind.PORTABLE) {
            observedTime().settleUntil(now);
        }
        SlidingWindow.Contents kept = window.until(counters, Math.min(scope.start(), now));
        long interval = interval();
        List<String> notes = new ArrayList<>(samplersNotes);
        if (live != null && interval != config.interval()) {
            notes.add(live.note());
        }
        if (config.isInBytes() && interval == 1 && sink.isExact() && engine == EngineKind.WALKER) {
            notes.add(Provenance.EXACT_COUNT);
        }
        List<Event> events = live == null ? kept.events() : live.between(epoch + kept.from(), epoch + now);
        if (meter != null) {
            events = meter.weigh(events, epoch + now, kept.account(), notes);
        }
        if (Metrics.isNativeMemory(config.metric())) {
            notes.add(kept.account()
                    .growth()
                    .beside(events.stream().mapToLong(Event::weight).sum(), live != null));
        }
        ProfileData data = new ProfileData(
                config.metric(),
                interval,
                Instant.ofEpochSecond(0, epoch + kept.from()),
                Duration.ofNanos(now - kept.from()),
                events,
                kept.account().provenance(notes));
        return Spans.areInUse() ? spans.complete(data, now, epoch) : data;
    }

    /** Lets go of the objects and spans that it tracks. */
    public void close() {
        Spans.stopListening(spans);
        if (live != null) {
            live.releaseAll();
        }
        if (meter != null) {
            meter.close();
        }
    }
}
