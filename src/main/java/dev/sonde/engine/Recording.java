package dev.sonde.engine;

import dev.sonde.core.Core;
import dev.sonde.core.RawSample;
import dev.sonde.core.Way;
import dev.sonde.label.Labels;
import dev.sonde.label.Opening;
import dev.sonde.label.Tasks;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Origin;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One recorder's share of the engine's samples: those of its span and scope. */
public final class Recording {
    /**
     * Known only once the caller has its answer, so that starting is no part of the profile.
     *
     * @param enclosing the tasks that the caller was in already
     */
    private record Beginning(
            long nanoTime,
            Thread caller,
            int callerSystemId,
            @Nullable Opening task,
            List<Long> enclosing) {}

    /** What only the engine's thread touches once it has the recording, and only until the end. */
    private record Books(History history, SampleSink sink, RunningTime runningTime) {}

    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    private final Request request;
    private final Way way;
    private final long epoch;
    private final Sampler sampler;
    private final @Nullable Delivery delivery;
    private volatile @Nullable Beginning beginning;
    private volatile @Nullable Meter closing;
    private volatile @Nullable Dataset result;
    private @Nullable Books books;

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    Recording(Request request, Way way, long epoch, Sampler sampler, @Nullable Delivery delivery) {
        this.request = request;
        this.way = way;
        this.epoch = epoch;
        this.sampler = sampler;
        this.delivery = delivery;
    }

    /** What has been recorded so far. */
    public Dataset snapshot() {
        Meter now = readMeter(false);
        return now == null
                ? stop()
                : warned(EngineThread.call(_ -> result != null ? result : sampler.snapshot(this, now)));
    }

    /** Ends the recording. Every call gives the same samples. */
    public Dataset stop() {
        end();
        Dataset last = result;
        try {
            last = last != null ? last : EngineThread.call(_ -> finish());
        } finally {
            if (delivery != null) {
                delivery.finish();
            }
        }
        return warned(last);
    }

    /**
     * Starts a recording that differs from this one in its scope at most, without waiting for the engine. This one must
     * outlast it.
     */
    public Recording branch(Request.Scope scope) {
        Recording branch = new Recording(request.withScope(scope), way, epoch, sampler, null);
        branch.open(sampler.meter());
        sampler.join(branch);
        branch.begin();
        return branch;
    }

    /** Ends the recording without waiting for its samples. */
    public void end() {
        readMeter(true);
        Beginning from = beginning;
        if (from != null && from.task != null) {
            from.task.close();
        }
    }

    /** Whether {@link #stop} has its answer ready. The engine sees to that soon after the end. */
    public boolean isFinished() {
        return result != null;
    }

    boolean endedBefore(long time) {
        Meter end = closing;
        return end != null && end.time() - time < 0;
    }

    private Dataset warned(Dataset data) {
        return delivery == null ? data : data.warned(delivery.warnings());
    }

    /** Null once the recording has ended, since its sampler may be gone soon after. */
    private synchronized @Nullable Meter readMeter(boolean last) {
        if (closing != null) {
            return null;
        }
        Meter now = sampler.meter();
        closing = last ? now : null;
        return now;
    }

    Dataset finish() {
        Dataset last = result;
        if (last == null) {
            last = sampler.remove(this, Objects.requireNonNull(closing));
            result = last;
            books = null;
        }
        return last;
    }

    private boolean isAfterEnd(RawSample sample) {
        Meter end = closing;
        return end != null && sample.time() > end.time();
    }

    Request request() {
        return request;
    }

    Way way() {
        return way;
    }

    void open(Meter meter) {
        History history = new History(request, epoch, meter);
        SampleSink sink = new SampleSink(request, epoch, history, delivery);
        books = new Books(history, sink, new RunningTime(sink));
    }

    void failed(Throwable cause) {
        if (books != null) {
            books.history.account().failed(cause);
        }
    }

    /** Lets go of what has left the window. */
    void age(long now) {
        if (books != null && closing == null && books.history.isDue(now)) {
            books.runningTime.settleAll();
            books.history.turn(sampler.meter());
            books.sink.forgetStacks();
        }
    }

    /** Called by the thread that asked for the recording. */
    void begin() {
        boolean isTask = request.scope() == Request.Scope.TASK;
        List<Long> enclosing = isTask ? Tasks.current() : List.of();
        Opening task = isTask ? Labels.openTask(id) : null;
        int systemId = Core.systemId();
        beginning = new Beginning(System.nanoTime(), Thread.currentThread(), systemId, task, enclosing);
    }

    /** The thread that began the task, if this is a task's recording. */
    @Nullable
    Thread taskThread() {
        Beginning from = beginning;
        return from == null || from.task == null ? null : from.caller;
    }

    /** Whether a sample falls in this recording's span and scope. */
    boolean covers(RawSample sample, Whose whose) {
        Beginning from = beginning;
        return from != null && sample.time() >= from.nanoTime && !isAfterEnd(sample) && isInScope(sample, whose, from);
    }

    /** Where the core cannot read a thread's tasks, the system's id of the calling thread must do. */
    private boolean isInScope(RawSample sample, Whose whose, Beginning from) {
        return from.task == null || whose.isIn(id) || isAnonymousCaller(sample, whose, from);
    }

    private static boolean isAnonymousCaller(RawSample sample, Whose whose, Beginning from) {
        return whose.origin().threadId() < 0 && sample.systemId() == from.callerSystemId;
    }

    /** @param pace the interval at which samples like this one are being taken */
    void offer(RawSample sample, Whose whose, Decoder decoder, long pace) {
        boolean wall = request.metric() == Metric.WALL;
        Beginning from = beginning;
        if (books == null || sample.way() != way || isAfterEnd(sample) || (sample.isObservation() && !wall)) {
            return;
        }
        Account account = books.history.account();
        if (from == null || sample.time() < from.nanoTime) {
            account.countEarly(sample);
        } else if (!isInScope(sample, whose, from)) {
            account.countOutside(sample, whose.origin(), !from.enclosing.containsAll(whose.tasks()));
        } else if (wall) {
            account.countInside(sample);
            books.runningTime.offer(sample, whose.origin(), decoder, pace);
        } else {
            Origin origin = isAnonymousCaller(sample, whose, from) ? originOf(from.caller) : whose.origin();
            books.sink.offer(sample, origin, decoder, pace);
            account.countInside(sample);
        }
    }

    private static Origin originOf(Thread thread) {
        return new Origin(thread.threadId(), thread.getName(), Thread.State.RUNNABLE, Map.of());
    }

    Dataset dataset(Meter meter, List<String> notes) {
        Objects.requireNonNull(books).runningTime.settleAll();
        History.Stretch kept = books.history.until(meter, Objects.requireNonNull(beginning).nanoTime);
        return new Dataset(
                request.metric(),
                request.interval(),
                Instant.ofEpochSecond(0, epoch + kept.from()),
                Duration.ofNanos(meter.time() - kept.from()),
                kept.events(),
                kept.account().provenance(notes));
    }
}
