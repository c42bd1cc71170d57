package dev.sonde.source.portable;

import dev.sonde.core.Promise;
import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.label.OverdueSpans;
import dev.sonde.model.Loss;
import dev.sonde.sample.Metric;
import dev.sonde.source.EventSource;
import dev.sonde.store.SampleCollector;
import dev.sonde.thread.AllocationCounters;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.thread.ProfilerThread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Takes the portable sampler's rounds of one metric, for as long as it has recordings. */
final class PollingThread extends ProfilerThread {
    /** A round stops all threads. Rounds come later, and weigh more, if they would take more than this part of the time. */
    private static final int TIME_SHARE = 20;

    /** A short profile needs its samples, and the first rounds are slow, so they may take a greater part. */
    private static final int FIRST_TIME_SHARE = 3;

    private static final long FIRST_COST_NANOS = 50_000_000;

    /** But a slow round may be chance, and must not leave a long gap. */
    private static final long MAX_STRETCH_NANOS = 50_000_000;

    /** A round that comes so much later than planned was held up, as by another recorder's start of Flight Recorder. */
    private static final long HELD_UP_NANOS = 100_000_000;

    /** A program that has used this much CPU has made its settings, some of which Flight Recorder's start fixes. */
    private static final long SETTLED_CPU_NANOS = 1_500_000_000;

    private final Metric metric;
    private final PortableSampler sampler;
    private final @Nullable CpuPoller cpu;
    private final WaitPoller waits;
    private final SplittableRandom random = new SplittableRandom();
    private final OverdueSpans overdue = new OverdueSpans();
    private final Promise<Boolean> ready = new Promise<>();
    private final PauseClock pauses = new PauseClock();
    private volatile List<SampleCollector> collectors;

    /** When the last round had its stacks. */
    private long sampledAt = System.nanoTime();

    /** Unless it serves all threads, it is started once virtual ones have shown themselves. */
    private volatile @Nullable JfrStreamThread stream;

    // Under this object's lock.
    private @Nullable ExecutionSamples executionSamples;
    private boolean hasEnded;

    PollingThread(Metric metric, List<SampleCollector> collectors, PortableSampler sampler) {
        super("poll-" + metric);
        this.metric = metric;
        this.collectors = collectors;
        this.sampler = sampler;
        waits = new WaitPoller(metric, sampler.access());
        // The first round loads and links, which would take longer than a short profile.
        waits.round(List.of(Thread.currentThread()), Set.of(), 1, 1, false, _ -> {});
        cpu = metric == Metric.CPU ? new CpuPoller(threads()) : null;
    }

    /** With none, this thread ends. */
    void serve(List<SampleCollector> others) {
        boolean changed = EventSource.intervalFor(metric, others) != EventSource.intervalFor(metric, collectors);
        collectors = others;
        if (others.isEmpty()) {
            end();
        }
        if (changed) {
            LockSupport.unpark(this);
        }
    }

    /** Null unless Flight Recorder was asked for. */
    @Nullable
    JfrStreamThread stream() {
        return stream;
    }

    /** Returns when its rounds begin. Reaching the JDK's internals takes longer than a short profile lasts. */
    void begin() {
        start();
        ready.await();
    }

    @Override
    protected void work() {
        try {
            if (cpu == null && sampler.whyOnlyPolling(collectors) == null) {
                waits.round(List.of(), Set.of(), 1, 1, true, _ -> {});
            }
            ready.give(true);
            poll();
        } finally {
            ready.give(true);
            end();
            AllocationCounters.settleOwnThread();
        }
    }

    private synchronized void end() {
        if (!hasEnded && stream != null) {
            stream.finish();
        }
        hasEnded = true;
    }

    /** Null if all virtual threads are seen, or else why they are not. */
    @Nullable
    String whyNotAllVirtualThreads() {
        return waits.obstacle();
    }

    private void poll() {
        long last = System.nanoTime();
        long pause = 0;
        long lastCost = 0;
        long spent = 0;
        double jitter = random.nextDouble();
        for (List<SampleCollector> served = collectors; !served.isEmpty(); served = collectors) {
            long interval = EventSource.intervalFor(metric, served);
            long now = System.nanoTime();
            long left = last + Math.max(pause, (long) (jitter * (double) interval)) - now;
            if (left > 0) {
                Thread.interrupted();
                LockSupport.parkNanos(left);
                continue;
            }
            long cost = 0;
            try {
                cost = round(served, interval, now - last, Math.min(-left, now - sampledAt));
            } catch (RuntimeException | OutOfMemoryError e) {
                sampler.failed(e);
            }
            last = now;
            spent += cost;
            int share = spent < FIRST_COST_NANOS ? FIRST_TIME_SHARE : TIME_SHARE;
            pause = Math.min(MAX_STRETCH_NANOS, share * Math.min(cost, lastCost));
            lastCost = cost;
            jitter = random.nextDouble(0.75, 1.25);
        }
    }

    private long round(List<SampleCollector> served, long interval, long passed, long delay) {
        // The stacks after a pause or a long delay are no witness of those during it.
        long paused = cpu != null ? 0 : Math.min(pauses.lap(), passed - 1);
        long heldUp = cpu != null || delay - paused < HELD_UP_NANOS ? 0 : Math.min(delay, passed - 1) - paused;
        long weight = passed - paused - heldUp;
        long before = ProcessClock.threadNanos();
        int depth = 1;
        Set<Thread> always = Collections.newSetFromMap(new IdentityHashMap<>());
        for (SampleCollector collector : served) {
            depth = Math.max(depth, collector.config().depth() + 1);
            Thread thread = collector.scope().taskThread();
            if (thread != null) {
                always.add(thread);
            }
        }
        List<DecodedSample> samples = new ArrayList<>();
        boolean usesInternals = sampler.whyOnlyPolling(served) == null;
        if (cpu != null) {
            if (usesInternals && cpu.used() > SETTLED_CPU_NANOS) {
                executionSamples(interval);
            }
            cpu.round(threads(), interval, Math.max(4, depth), samples::add, inJava -> {
                boolean isWanted = inJava.isVirtual() || (usesInternals && stream != null);
                if (!isWanted || !hold(inJava, interval)) {
                    samples.add(inJava);
                }
            });
        } else {
            always.addAll(overdue.threads());
            waits.round(threads(), always, weight, Math.max(4, depth), usesInternals, samples::add);
        }
        long cost = ProcessClock.threadNanos() - before;
        long now = System.nanoTime();
        sampledAt = now;
        if (paused > 0) {
            sampler.lose(samples, Loss.IN_PAUSE, (double) paused / (double) weight);
        }
        if (heldUp > 0) {
            sampler.lose(samples, Loss.NO_TICK, (double) heldUp / (double) weight);
        }
        sampler.offer(metric, stream == null ? now : stream.completeUpTo(now), samples, interval, cost);
        return cost;
    }

    private boolean hold(DecodedSample polled, long interval) {
        ExecutionSamples better = executionSamples(interval);
        return stream != null && stream.isRecording() && better.hold(polled);
    }

    /** Starts Flight Recorder in the background, unless that has been done. Any thread may call it. */
    synchronized ExecutionSamples executionSamples(long interval) {
        if (executionSamples == null) {
            executionSamples = new ExecutionSamples(interval);
            stream = hasEnded ? null : sampler.stream(metric, executionSamples);
        }
        executionSamples.sampleEvery(interval);
        return executionSamples;
    }

    private synchronized void meetCarrier(Thread carrier) {
        LabelRegistry.disinherit(carrier.threadId());
        if (metric == Metric.LOCK && !hasEnded && stream == null && PinnedMonitorEvents.areUsual()) {
            stream = sampler.stream(metric, new PinnedMonitorEvents());
        }
    }

    private List<Thread> threads() {
        List<Thread> threads = new ArrayList<>();
        for (Thread thread : PlatformThreads.platform()) {
            if (PlatformThreads.isCarrier(thread)) {
                meetCarrier(thread);
            }
            if (!(thread instanceof ProfilerThread) && (metric == Metric.CPU || !isIdleService(thread))) {
                threads.add(thread);
            }
        }
        return threads;
    }

    /** Flight Recorder's threads stay for good once a recording has needed them. */
    private static boolean isIdleService(Thread thread) {
        return PlatformThreads.isIdleService(thread.getName()) || PlatformThreads.isFlightRecorders(thread.getName());
    }
}
