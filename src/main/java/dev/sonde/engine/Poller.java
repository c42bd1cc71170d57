package dev.sonde.engine;

import dev.sonde.label.Roster;
import dev.sonde.portable.CpuRounds;
import dev.sonde.portable.Glimpse;
import dev.sonde.portable.PinnedMonitors;
import dev.sonde.portable.ProcessClock;
import dev.sonde.portable.VirtualFrames;
import dev.sonde.portable.WaitRounds;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Takes the portable sampler's rounds of one metric, for as long as it has recordings. */
final class Poller extends OwnThread {
    /** A round stops all threads. Rounds come later, and weigh more, if they would take more than this part of the time. */
    private static final int TIME_SHARE = 20;

    /** A short profile needs its samples, and the first rounds are slow, so they may take a greater part. */
    private static final int FIRST_TIME_SHARE = 3;

    private static final long FIRST_COST_NANOS = 50_000_000;

    /** But a slow round may be chance, and must not leave a long gap. */
    private static final long LONGEST_STRETCH_NANOS = 50_000_000;

    private final Metric metric;
    private final PortableSampler sampler;
    private final @Nullable CpuRounds cpu;
    private final WaitRounds waits;
    private final SplittableRandom random = new SplittableRandom();
    private volatile List<Recording> recordings;

    /** For what only Flight Recorder sees of virtual threads. It is started once they have shown themselves. */
    private volatile @Nullable Follower follower;

    private @Nullable VirtualFrames virtualFrames;

    Poller(Metric metric, List<Recording> recordings, PortableSampler sampler) {
        super("poll-" + metric);
        this.metric = metric;
        this.recordings = recordings;
        this.sampler = sampler;
        waits = new WaitRounds(metric);
        // The first round loads and links, which would take longer than a short profile.
        waits.round(List.of(Thread.currentThread()), Set.of(), 1, 1, _ -> {});
        cpu = metric == Metric.CPU ? new CpuRounds(threads()) : null;
    }

    /** With none, this thread ends. */
    void serve(List<Recording> others) {
        boolean changed = Tickers.intervalFor(metric, others) != Tickers.intervalFor(metric, recordings);
        recordings = others;
        if (changed) {
            LockSupport.unpark(this);
        }
    }

    /** Null unless Flight Recorder was asked for. */
    @Nullable
    Follower follower() {
        return follower;
    }

    @Override
    void work() {
        try {
            poll();
        } finally {
            if (follower != null) {
                follower.finish();
            }
        }
    }

    private void poll() {
        long last = System.nanoTime();
        long pause = 0;
        long lastCost = 0;
        long spent = 0;
        double jitter = random.nextDouble();
        for (List<Recording> served = recordings; !served.isEmpty(); served = recordings) {
            long interval = Tickers.intervalFor(metric, served);
            long now = System.nanoTime();
            long left = last + Math.max(pause, (long) (jitter * (double) interval)) - now;
            if (left > 0) {
                Thread.interrupted();
                LockSupport.parkNanos(left);
                continue;
            }
            long cost = 0;
            try {
                cost = round(served, interval, now - last);
            } catch (RuntimeException | OutOfMemoryError e) {
                sampler.failed(e);
            }
            last = now;
            spent += cost;
            int share = spent < FIRST_COST_NANOS ? FIRST_TIME_SHARE : TIME_SHARE;
            pause = Math.min(LONGEST_STRETCH_NANOS, share * Math.min(cost, lastCost));
            lastCost = cost;
            jitter = random.nextDouble(0.75, 1.25);
        }
    }

    private long round(List<Recording> served, long interval, long weight) {
        long before = ProcessClock.threadNanos();
        int depth = 1;
        Set<Thread> always = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Recording recording : served) {
            depth = Math.max(depth, recording.request().depth() + 1);
            Thread thread = recording.taskThread();
            if (thread != null) {
                always.add(thread);
            }
        }
        List<Glimpse> glimpses = new ArrayList<>();
        if (cpu != null) {
            cpu.round(threads(), interval, Math.max(4, depth), glimpses::add, frameless -> {
                if (!awaitsFrames(frameless, interval)) {
                    glimpses.add(frameless);
                }
            });
        } else {
            waits.round(threads(), always, weight, Math.max(4, depth), glimpses::add);
        }
        long cost = ProcessClock.threadNanos() - before;
        long now = System.nanoTime();
        sampler.offer(metric, follower == null ? now : follower.completeUpTo(now), glimpses, interval, cost);
        return cost;
    }

    private boolean awaitsFrames(Glimpse frameless, long interval) {
        if (virtualFrames == null) {
            virtualFrames = new VirtualFrames(interval);
            follower = sampler.follow(metric, virtualFrames);
        }
        virtualFrames.sampleEvery(interval);
        return follower != null && follower.isRecording() && virtualFrames.hold(frameless);
    }

    private void meetCarrier(Thread carrier) {
        Roster.disinherit(carrier.threadId());
        if (metric == Metric.LOCK && follower == null && PinnedMonitors.areUsual()) {
            follower = sampler.follow(metric, new PinnedMonitors());
        }
    }

    private List<Thread> threads() {
        List<Thread> threads = new ArrayList<>();
        for (Thread thread : Threads.platform()) {
            if (thread.getClass().getName().equals("jdk.internal.misc.CarrierThread")) {
                meetCarrier(thread);
            }
            if (!(thread instanceof OwnThread) && (metric == Metric.CPU || !isIdleService(thread))) {
                threads.add(thread);
            }
        }
        return threads;
    }

    /** Flight Recorder's threads stay for good once a recording has needed them. */
    private static boolean isIdleService(Thread thread) {
        return Threads.isIdleService(thread.getName()) || thread.getName().startsWith("JFR ");
    }
}
