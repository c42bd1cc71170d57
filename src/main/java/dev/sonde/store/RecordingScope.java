package dev.sonde.store;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.SampleHeader;
import dev.sonde.decode.SampleOwner;
import dev.sonde.label.Labels;
import dev.sonde.label.OpenScope;
import dev.sonde.label.OpenSpan;
import dev.sonde.label.Tasks;
import dev.sonde.model.Origin;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Which samples are a recording's: those between its start and its end, and of its task if it has one. */
public final class RecordingScope {
    private static final AtomicLong IDS = new AtomicLong();
    private static final long NEVER = Long.MAX_VALUE;

    /** @param enclosing the tasks that the caller was in already */
    private record Task(Thread caller, int callerSystemId, OpenScope open, List<Long> enclosing) {}

    private final long id = IDS.incrementAndGet();
    private final boolean isTask;
    private volatile @Nullable Task task;
    private volatile long start = NEVER;
    private volatile long end = NEVER;

    public RecordingScope(RecordingConfig config) {
        isTask = config.scope() == RecordingConfig.Scope.TASK;
    }

    /** Puts the calling thread in the recording's task, if it has one. */
    public void openTask(int systemId) {
        if (isTask) {
            List<Long> enclosing = Tasks.current();
            task = new Task(Thread.currentThread(), systemId, Labels.openTask(id), enclosing);
        }
    }

    /** Whether a span that is open, or is ending, is the recording's. */
    boolean covers(OpenSpan span) {
        return span.start() >= start && span.start() <= end && (!isTask || span.isIn(id));
    }

    long taskId() {
        return id;
    }

    public void closeTask() {
        Task own = task;
        if (own != null) {
            own.open.close();
        }
    }

    /** Times are by {@link System#nanoTime()}. */
    public void startAt(long time) {
        start = time;
    }

    public void endAt(long time) {
        end = time;
    }

    boolean hasStarted() {
        return start != NEVER;
    }

    /** {@link Long#MAX_VALUE} until it has started. */
    public long start() {
        return start;
    }

    /** {@link Long#MAX_VALUE} until it has ended. */
    public long end() {
        return end;
    }

    boolean spans(long time) {
        return time >= start && time <= end;
    }

    /** The thread that began the task, if there is one. */
    public @Nullable Thread taskThread() {
        Task own = task;
        return own == null ? null : own.caller;
    }

    public boolean covers(SampleHeader sample, SampleOwner owner) {
        return spans(sample.time()) && originOf(sample, owner) != null;
    }

    /** Whose the sample is, or null if its thread is outside the task. Its time does not count here. */
    @Nullable
    Origin originOf(SampleHeader sample, SampleOwner owner) {
        Task own = task;
        if (own == null || owner.isIn(id)) {
            return owner.origin();
        }
        // Where the core cannot read a thread's tasks, the system's id of the calling thread must do.
        if (owner.origin().threadId() < 0 && sample.systemId() == own.callerSystemId) {
            return new Origin(own.caller.threadId(), own.caller.getName(), Thread.State.RUNNABLE, Map.of());
        }
        return null;
    }

    /** The same thread, as a member of the task. */
    SampleOwner inTask(SampleOwner owner) {
        return new SampleOwner(owner.origin(), List.of(id));
    }

    boolean isInOtherTask(SampleOwner owner) {
        Task own = task;
        for (long other : owner.tasks()) {
            if (own != null && other > 0 && !own.enclosing.contains(other)) {
                return true;
            }
        }
        return false;
    }
}
