package dev.sonde.engine;

import java.util.Collections;

import dev.sonde.core.Observer;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.LockWaits;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.hotspot.VirtualThreads;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Observes threads once an interval, for wall time or for lock waits. Of many, it takes a few in turn and weights them by how many
 * there are, so that the cost stays bounded and the total stays right. A task's own thread is always observed.
 */
final class Ticker extends OwnThread {
    /** At each tick, of platform threads, and as many again of virtual ones. */
    static final int MOST_OBSERVED = 16;

    /** Whether a thread waits for a lock is seen at a glance, so more are looked at than are observed. */
    private static final int MOST_GLANCED = 256;

    /** Ticks come later, and weigh more, if each takes longer than this, or than a tenth of the interval. */
    private static final long TICK_BUDGET_NANOS = 250_000;

    private final long interval;
    private final Observer observer = new Observer(false);
    private final @Nullable LockWaits locks;
    private final int mostChosen;
    private final VirtualThreads containers;
    private final SplittableRandom random = new SplittableRandom();
    // By identity, since the program may override equals.
 private final Set<Thread> taskThreads = Collections.newSetFromMap(new IdentityHashMap<>());
    private IdentityHashMap<Set<?>, Iterator<?>> cursors = new IdentityHashMap<>();
    private volatile List<Recording> recordings;
    private volatile boolean finished;

    /** Threads and, after them, their locks. */
    private @Nullable Object[] subjects = new Object[4 * MOST_OBSERVED];

    private int count;

    Ticker(Internals internals, Metric metric, long interval, List<Recording> recordings) {
        super(metric.toString());
        mostChosen = metric == Metric.LOCK ? MOST_GLANCED : MOST_OBSERVED;
        this.interval = interval;
        this.recordings = recordings;
        try {
            
            locks = metric == Metric.LOCK ? new LockWaits(internals, !OpenJ9.IS_RUNNING) : null;
            containers = new VirtualThreads(internals);
        } catch (UnknownVmException e) {
            throw new UnsupportedOperationException(
                    "Sonde cannot sample " + metric + " here: " + e.getMessage() + '.', e);
        }
    }

    void serve(List<Recording> others) {
        recordings = others;
    }

    /** Returns when this thread no longer uses the ring. */
    void finish() {
        finished = true;
        LockSupport.unpark(this);
        awaitEnd();
    }

    @Override
    void work() {
        // The first tick comes at a random moment and weighs a whole interval, which makes up for the unseen end.
        long next = System.nanoTime() + random.nextLong(interval);
        long last = next - interval;
        // One slow tick, such as the first, which links and loads, says nothing of the next.
        long lastCost = 0;
        while (!finished) {
            long now = System.nanoTime();
            if (now - next < 0) {
                Thread.interrupted();
                LockSupport.parkNanos(next - now);
                continue;
            }
            long cost = 0;
            try {
                long cpuTime = ownCpuTime();
                tick(now - last);
                cost = ownCpuTime() - cpuTime;
            } catch (AssertionError | VirtualMachineError e) {
                rethrowUnlessShortage(e);
                count = 0;
            }
            last = now;
            // Varying the period keeps it out of step with the work.
            double stretch = (double) Math.min(cost, lastCost) / (double) Math.min(TICK_BUDGET_NANOS, interval / 10);
            next = now + (long) ((double) interval * random.nextDouble(0.75, 1.25) * Math.max(1, stretch));
            lastCost = cost;
        }
    }

    private void tick(long weight) {
        taskThreads.clear();
        for (Recording recording : recordings) {
            Thread thread = recording.taskThread();
            if (thread != null && taskThreads.add(thread)) {
                choose(thread);
                observe(thread.isVirtual(), weight);
            }
        }
        tickPlatform(weight);
        tickVirtual(weight);
    }

    private void tickPlatform(long weight) {
        List<Thread> threads = new ArrayList<>();
        for (Thread thread : Threads.platform()) {
            if (!(thread instanceof OwnThread) && !Threads.isIdleService(thread) && !taskThreads.contains(thread)) {
                threads.add(thread);
            }
        }
        double stride = Math.max(1, (double) threads.size() / mostChosen);
        for (double at = random.nextDouble(stride); at < threads.size(); at += stride) {
            choose(threads.get((int) at));
        }
        observe(false, Math.round((double) weight * stride));
    }

    private void tickVirtual(long weight) {
        List<Set<?>> sets = containers.sets();
        long all = 0;
        for (Set<?> set : sets) {
            all += set.size();
        }
        double stride = Math.max(1, (double) all / mostChosen);
        double ahead = random.nextDouble(stride);
        IdentityHashMap<Set<?>, Iterator<?>> kept = new IdentityHashMap<>();
        for (Set<?> set : sets) {
            Iterator<?> cursor = cursors.get(set);
            int size = set.size();
            for (; ahead < size; ahead += stride) {
                cursor = cursor != null && cursor.hasNext() ? cursor : set.iterator();
                if (cursor.hasNext()
                        && cursor.next() instanceof Thread thread
                        && thread.isVirtual()
                        && !taskThreads.contains(thread)) {
                    choose(thread);
                }
            }
            ahead -= size;
            if (cursor != null) {
                kept.put(set, cursor);
            }
        }
        cursors = kept;
        observe(true, Math.round((double) weight * stride));
    }

    private void choose(Thread thread) {
        containers.learnFrom(thread);
        if (locks == null || locks.isWaiting(thread)) {
            if (2 * count == subjects.length) {
                subjects = Arrays.copyOf(subjects, 4 * count);
            }
            subjects[count++] = thread;
        }
    }

    private void observe(boolean areVirtual, long weight) {
        double stride = locks == null ? 1 : Math.max(1, (double) count / MOST_OBSERVED);
        int kept = 0;
        for (double at = random.nextDouble(stride); at < count; at += stride) {
            subjects[kept++] = subjects[(int) at];
        }
        for (int i = 0; locks != null && i < kept; i++) {
            subjects[kept + i] = subjects[i] instanceof Thread thread ? locks.lockOf(thread) : null;
        }
        observer.observe(subjects, kept, areVirtual, Math.round((double) weight * stride), locks == null ? 0 : kept);
        Arrays.fill(subjects, 0, 2 * count, null);
        count = 0;
    }
}
