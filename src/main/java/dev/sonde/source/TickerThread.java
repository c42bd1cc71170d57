package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Observer;
import dev.sonde.core.Observer.Choice;
import dev.sonde.core.Promise;
import dev.sonde.sample.Metric;
import dev.sonde.store.RecordingScope;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** The thread on which the core observes threads at one interval, for wall time or for lock waits. */
final class TickerThread extends ProfilerThread {
    private final Metric metric;
    private final long interval;
    private final Observer observer;
    private final ThreadSelector chooser;
    private final Promise<Boolean> ready = new Promise<>();
    private final Queue<RecordingScope> tasks = new ConcurrentLinkedQueue<>();
    private volatile boolean finished;

    TickerThread(JdkInternals internals, Metric metric, long interval) {
        super(metric.toString());
        this.metric = metric;
        this.interval = interval;
        observer = new Observer(metric == Metric.LOCK, interval);
        try {
            chooser = new ThreadSelector(internals, observer, metric == Metric.LOCK);
        } catch (UnknownVmException e) {
            throw new UnsupportedOperationException(
                    "Sonde cannot sample " + metric + " here: " + e.getMessage() + '.', e);
        }
    }

    /** Returns when the first span is about to begin. */
    void begin() {
        // The first call links, which no caller should pay for.
        observer.recall();
        start();
        ready.await();
    }

    boolean suits(RecordingConfig config) {
        return config.metric() == metric && config.interval() == interval;
    }

    /** Has the thread of this recording's task observed at every tick, until that ends. Any thread may call it. */
    void follow(RecordingScope task) {
        tasks.add(task);
        observer.recall();
    }

    boolean hasOpenTickBefore(long time) {
        return observer.hasOpenTickBefore(time);
    }

    /** False before it has begun, and once it has been told to finish. */
    boolean isRunning() {
        return isAlive() && !finished;
    }

    /** Returns when this thread no longer uses the ring. */
    void finish() {
        finished = true;
        if (isAlive()) {
            observer.recall();
            awaitEnd();
        }
    }

    @Override
    protected void work() {
        boolean isTickOpen = false;
        try {
            while (!finished || isTickOpen) {
                try {
                    isTickOpen = tick();
                } catch (AssertionError | VirtualMachineError e) {
                    rethrowUnlessOutOfMemory(e);
                    ready.give(true);
                    LockSupport.parkNanos(PAUSE_NANOS);
                    isTickOpen = isTickOpen && !finished;
                }
            }
        } finally {
            ready.give(true);
        }
    }

    private boolean tick() {
        for (Iterator<RecordingScope> each = tasks.iterator(); each.hasNext(); ) {
            // The open tick may be from before the end.
            RecordingScope task = each.next();
            if (task.end() < System.nanoTime() && !observer.hasOpenTickBefore(task.end())) {
                each.remove();
            }
        }
        List<Thread> taskThreads = chooser.taskThreads(tasks);
        Choice platform = chooser.platformThreads();
        Choice virtual = chooser.virtualThreads();
        boolean isTickOpen = observer.observe(
                taskThreads,
                chooser.services(),
                platform,
                virtual,
                observer.wantsOwners() ? chooser.possibleOwners() : List.of());
        ready.give(true);
        return isTickOpen;
    }
}
