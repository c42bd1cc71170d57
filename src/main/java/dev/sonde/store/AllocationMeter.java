package dev.sonde.store;

import dev.sonde.label.SharedTasks;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.thread.AllocationCounters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts a portable recording's bytes by the JDK's counters, and shares them among Flight Recorder's samples. The count is
 * exact for a task that stays on its own platform thread. That thread's count includes what Sonde allocates there, so
 * {@link #start} and {@link #stop} allocate nothing on the inner side of their reading.
 */
public final class AllocationMeter {
    private static final Frame UNSAMPLED = Frame.marker("not sampled");

    private final AllocationCounters counters;
    private final RecordingScope scope;
    private @Nullable Thread taskThread;
    private boolean isRunning;
    private long ownAtStart;
    private long programAtStart;
    private long own;
    private long others;

    AllocationMeter(AllocationCounters counters, RecordingScope scope) {
        this.counters = counters;
        this.scope = scope;
        SharedTasks.watch(scope.taskId());
    }

    /** Counts from now. The thread that began the recording calls it, and may do so again. */
    public synchronized void start() {
        Thread thread = scope.taskThread();
        taskThread = thread == null || thread.isVirtual() ? null : thread;
        isRunning = true;
        programAtStart = counters.ofProgram();
        ownAtStart = taskThread == null ? 0 : counters.of(taskThread);
    }

    public synchronized void stop() {
        read();
        isRunning = false;
    }

    private void read() {
        if (isRunning) {
            long now = taskThread == null ? -1 : counters.of(taskThread);
            taskThread = now < 0 ? null : taskThread;
            own = now < 0 ? 0 : now - ownAtStart;
            others = Math.max(0, counters.ofProgram() - programAtStart - own);
        }
    }

    /** The samples, weighing what was counted. Adds what it has to say to the account and the notes. */
    synchronized List<Event> weigh(List<Event> samples, long epochNanos, Accounting account, List<String> notes) {
        read();
        List<Event> owns = new ArrayList<>();
        List<Event> rest = new ArrayList<>();
        for (Event sample : samples) {
            (taskThread != null && sample.threadId() == taskThread.threadId() ? owns : rest).add(sample);
        }
        if (taskThread != null && owns.isEmpty()) {
            owns.add(unsampled(taskThread, epochNanos));
        }
        List<Event> weighed = scaled(owns, own);
        if (taskThread != null && rest.isEmpty() && !SharedTasks.isShared(scope.taskId())) {
            notes.add(Provenance.exactTotal(own));
            return weighed;
        }
        // No counter tells a task's bytes on other threads from the rest, so the samples must.
        double inside = (double) sum(rest);
        double sampled = inside + (double) account.outOfScopeWeight();
        if (sampled == 0) {
            account.lose(Loss.UNSAMPLED, others);
        } else {
            weighed.addAll(scaled(rest, Math.round((double) others * inside / sampled)));
        }
        notes.add("The samples share the bytes that the JDK has counted for their threads.");
        return weighed;
    }

    private static Event unsampled(Thread thread, long epochNanos) {
        Stack stack = new StackTable(1).call(null, UNSAMPLED);
        Origin origin = new Origin(thread.threadId(), thread.getName(), Thread.State.RUNNABLE, Map.of());
        return new Event(stack, 1, 1, epochNanos, origin, Flaw.UNSAMPLED);
    }

    private static long sum(List<Event> samples) {
        return samples.stream().mapToLong(Event::weight).sum();
    }

    /** Rounds the running sum, so that the weights add up to the very total. */
    private static List<Event> scaled(List<Event> samples, long total) {
        List<Event> scaled = new ArrayList<>();
        long all = sum(samples);
        long passed = 0;
        long given = 0;
        for (Event sample : samples) {
            passed += sample.weight();
            long weight = Math.round((double) total * ((double) passed / (double) all)) - given;
            given += weight;
            if (weight > 0) {
                scaled.add(sample.weighing(weight));
            }
        }
        return scaled;
    }

    void close() {
        SharedTasks.forget(scope.taskId());
    }
}
