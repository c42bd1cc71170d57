package dev.sonde.engine;

import dev.sonde.core.Outcome;
import dev.sonde.core.RawSample;
import dev.sonde.core.RawTick;
import dev.sonde.core.Taken;
import dev.sonde.core.Way;
import dev.sonde.label.Labels;
import dev.sonde.label.Opening;
import dev.sonde.label.Tasks;
import dev.sonde.portable.Glimpse;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Origin;
import dev.sonde.store.Provenance;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
    private record Books(
            History history, SampleSink sink, @Nullable Survivors survivors) {}

    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    private final Request request;
    private final Way way;
    private final long epoch;
    private final Backend sampler;
    private final @Nullable Delivery delivery;
    private volatile @Nullable Beginning beginning;
    private volatile @Nullable Thread taskThread;
    private volatile boolean ended;
    private volatile long endTime;

    /** Missing after the end only if the heap was full then. Under this object's lock. */
    private @Nullable Meter closing;

    private volatile @Nullable Dataset result;
    private @Nullable Books books;
    private @Nullable ObservedTime observed;
    private long openedAt;
    private long cpuSamples;
    private long cpuNanos;

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    Recording(Request request, Way way, long epoch, Backend sampler, @Nullable Delivery delivery) {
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
                : warned(sampler.call(this, () -> result != null ? result : sampler.snapshot(this, now)));
    }

    /** Ends the recording. Every call gives the same samples. */
    public Dataset stop() {
        end();
        Dataset last = result;
        try {
            last = last != null ? last : sampler.call(this, this::finish);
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
        try {
            readMeter(true);
        } catch (AssertionError | VirtualMachineError e) {
            OwnThread.rethrowUnlessShortage(e);
        }
        Beginning from = beginning;
        if (from != null && from.task != null) {
            from.task.close();
        }
    }

    /** Ends a recording that nobody will ask for. It works on a full heap. */
    public void abandon() {
        end();
        if (delivery != null) {
            delivery.finish();
        }
    }

    /** Whether {@link #stop} has its answer ready. The engine sees to that soon after the end. */
    public boolean isFinished() {
        return result != null;
    }

    /** Whether it must have its samples soon after they are taken. */
    boolean isUrgent() {
        return ended || delivery != null || (books != null && books.history.isDue(System.nanoTime()));
    }

    boolean endedBefore(long time) {
        return ended && endTime - time < 0;
    }

    long endTime() {
        return endTime;
    }

    private Dataset warned(Dataset data) {
        return delivery == null ? data : data.warned(delivery.warnings());
    }

    /** Null once the recording has ended, since its sampler may be gone soon after. */
    private synchronized @Nullable Meter readMeter(boolean last) {
        if (ended) {
            return null;
        }
        endTime = System.nanoTime();
        ended = last;
        Meter now = sampler.meter().at(endTime);
        closing = last ? now : null;
        return now;
    }

    Dataset finish() {
        Dataset last = result;
        if (last == null) {
            last = sampler.remove(this, closingMeter());
            result = last;
        }
        return last;
    }

    private synchronized Meter closingMeter() {
        return closing != null ? closing : sampler.meter().at(endTime);
    }

    private boolean isAfterEnd(Taken sample) {
        return ended && sample.time() > endTime;
    }

    Request request() {
        return request;
    }

    Way way() {
        return way;
    }

    void open(Meter meter) {
        openedAt = meter.time();
        History history = new History(request, epoch, meter);
        SampleSink sink = new SampleSink(request, epoch, history, delivery);
        Survivors survivors = request.metric() == Metric.LIVE ? new Survivors(request.interval()) : null;
        books = new Books(history, sink, survivors);
    }

    void failed(Throwable cause) {
        if (books != null) {
            books.history.account().failed(cause);
        }
    }

    /** Lets go of what has left the window. */
    void age(long now) {
        if (books != null && !ended && books.history.isDue(now)) {

            books.history.turn(sampler.meter());
            books.sink.forgetStacks();
        }
    }

    /** Called by the thread that asked for the recording. */
    void begin() {
        boolean isTask = request.scope() == Request.Scope.TASK;
        List<Long> enclosing = isTask ? Tasks.current() : List.of();
        Opening task = isTask ? Labels.openTask(id) : null;
        int systemId = sampler.systemId();
        if (isTask && request.isObserved()) {
            taskThread = Thread.currentThread();
            sampler.follow(this);
        }
        beginning = new Beginning(System.nanoTime(), Thread.currentThread(), systemId, task, enclosing);
    }

    /** The thread that began the task, if this is a task's recording of wall time or lock waits. */
    @Nullable
    Thread taskThread() {
        return taskThread;
    }

    /** Whether a sample falls in this recording's span and scope. */
    boolean covers(RawSample sample, Whose whose) {
        Beginning from = beginning;
        return from != null && sample.time() >= from.nanoTime && !isAfterEnd(sample) && isInScope(sample, whose, from);
    }

    /** Where the core cannot read a thread's tasks, the system's id of the calling thread must do. */
    private boolean isInScope(Taken sample, Whose whose, Beginning from) {
        return from.task == null || whose.isIn(id) || isAnonymousCaller(sample, whose, from);
    }

    private static boolean isAnonymousCaller(Taken sample, Whose whose, Beginning from) {
        return whose.origin().threadId() < 0 && sample.systemId() == from.callerSystemId;
    }

    void offer(RawSample sample, Whose whose, Decoder decoder) {
        Books open = books;
        boolean isClocks = sample.source() == RawSample.Source.CLOCK && sample.way() == way;
        if (open == null) {
            return;
        }
        if (request.metric() == Metric.CPU && isClocks && !sample.isRequested()) {
            Origin origin = admit(sample, sample.weight(), whose, open.history.account());
            if (origin != null) {
                cpuSamples++;
                cpuNanos += sample.weight();
                open.sink.offer(sample, origin, decoder);
            }
        } else if (isClocks && observed != null) {
            observed.answer(
                    sample, request.scope() != Request.Scope.TASK || whose.isIn(id) ? whose.origin() : null, decoder);
        } else if (isOwnTick(sample.source(), sample.interval(), sample.time())) {
            observe(sample, whose, decoder, open);
        }
    }

    private void observe(RawSample sample, Whose whose, Decoder decoder, Books open) {
        Thread own = taskThread;
        boolean isTaskThread = own != null && sample.threadId() == own.threadId();
        // Threads outside a task are a sign of strays only while they run, or wait for a lock.
        boolean isBusy = request.metric() == Metric.LOCK || sample.outcome() == Outcome.RUNNING;
        long weight = isBusy ? Math.round(sample.threads() * (double) request.interval()) : 0;
        Whose counted = isTaskThread ? new Whose(whose.origin(), List.of(id)) : whose;
        observedTime(open)
                .observe(sample, admit(sample, weight, counted, open.history.account()), isTaskThread, decoder);
    }

    void offer(RawTick tick) {
        if (books != null && isOwnTick(tick.source(), tick.interval(), tick.time())) {
            observedTime(books).closeTick(tick);
        }
    }

    private boolean isOwnTick(RawSample.Source source, long interval, long time) {
        Beginning from = beginning;
        Metric metric =
                source == RawSample.Source.WALL ? Metric.WALL : source == RawSample.Source.LOCK ? Metric.LOCK : null;
        return metric == request.metric()
                && interval == request.interval()
                && from != null
                && time >= from.nanoTime
                && !(ended && time > endTime);
    }

    private ObservedTime observedTime(Books open) {
        if (observed == null) {
            long start = Objects.requireNonNull(beginning).nanoTime;
            observed = new ObservedTime(
                    open.sink, open.history, request.metric() == Metric.WALL, taskThread != null, start);
        }
        return observed;
    }

    /** The mean interval between its samples so far, or 0 if they are too few to tell. */
    long achievedInterval() {
        return observed != null ? observed.achievedInterval() : cpuSamples < 20 ? 0 : cpuNanos / cpuSamples;
    }

    void offer(RawSample sample, Whose whose, Decoder decoder, Allocation allocation) {
        Books open = books;
        if (open != null && request.isInBytes()) {
            Origin origin = admit(sample, allocation.weight(), whose, open.history.account());
            if (origin != null) {
                open.sink.offerAllocation(allocation, origin, decoder, open.survivors);
            }
        }
    }

    void offer(Glimpse glimpse, long pace) {
        Books open = books;
        if (open != null && request.metric() == glimpse.metric()) {
            // What wall time holds outside a task is mostly idle, and so no sign of strays.
            long counted = glimpse.metric() == Metric.WALL ? 0 : glimpse.weight();
            Origin origin =
                    admit(glimpse, counted, new Whose(glimpse.origin(), glimpse.tasks()), open.history.account());
            if (origin != null) {
                open.sink.offer(glimpse, pace);
            }
        }
    }

    /** Counts a sample, and says whose it is if it falls in this recording's span and scope. */
    private @Nullable Origin admit(Taken sample, long weight, Whose whose, Account account) {
        Beginning from = beginning;
        if (sample.time() < openedAt || isAfterEnd(sample)) {
            return null;
        }
        if (from == null || sample.time() < from.nanoTime) {
            account.countEarly(sample, weight);
        } else if (isInScope(sample, whose, from)) {
            account.countInside(sample, weight);
            return isAnonymousCaller(sample, whose, from) ? originOf(from.caller) : whose.origin();
        } else if (weight > 0) {
            account.countOutside(sample, weight, whose.origin(), !from.enclosing.containsAll(whose.tasks()));
        }
        return null;
    }

    private static Origin originOf(Thread thread) {
        return new Origin(thread.threadId(), thread.getName(), Thread.State.RUNNABLE, Map.of());
    }

    Dataset dataset(Meter meter, List<String> firstNotes, long collectionNanos) {
        Books open = Objects.requireNonNull(books);
        Beginning from = beginning;
        if (from != null && request.isObserved() && way != Way.PORTABLE) {
            observedTime(open).settleUntil(meter.time());
        }
        History.Stretch kept = open.history.until(meter, from == null ? meter.time() : from.nanoTime);
        Survivors live = open.survivors;
        List<Event> events = live == null ? kept.events() : live.between(epoch + kept.from(), epoch + meter.time());
        List<String> notes = new ArrayList<>(firstNotes);
        if (live != null) {
            notes.add(live.note(request, collectionNanos));
        }
        if (isExact(open)) {
            notes.add(Provenance.EXACT_COUNT);
        }
        return new Dataset(
                request.metric(),
                live == null ? request.interval() : live.interval(),
                Instant.ofEpochSecond(0, epoch + kept.from()),
                Duration.ofNanos(meter.time() - kept.from()),
                events,
                kept.account().provenance(notes));
    }

    private boolean isExact(Books open) {
        return request.isInBytes()
                && (open.survivors == null ? request.interval() : open.survivors.interval()) == 1
                && open.sink.isExact()
                && way == Way.WALKER;
    }

    @Override
    public String toString() {
        return request.toString();
    }

    /** Lets go of all that it has gathered. */
    void close() {
        if (books != null && books.survivors != null) {
            books.survivors.releaseAll();
        }
        books = null;
        observed = null;
    }
}
