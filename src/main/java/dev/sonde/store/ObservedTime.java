package dev.sonde.store;

import dev.sonde.core.RawTick;
import dev.sonde.core.SampleView;
import dev.sonde.core.WalkResult;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Holder;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.sample.Sample.Accuracy;
import dev.sonde.store.SampleSink.RatedStack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns one recording's ticks into samples of wall time or of lock waits. Every moment from its start to its stop goes
 * to exactly one tick, or is counted as lost.
 */
final class ObservedTime implements Consumer<Observation> {
    private static final Frame GC_PAUSE = Frame.marker("GC pause");
    private static final Frame SAFEPOINT = Frame.marker("safepoint");
    private static final Frame NO_CPU = Frame.marker("waiting for CPU");

    /** A long pause is one sample for each of its spans, up to so many. */
    private static final int MAX_PIECES = 256;

    private static final long MAX_ANSWER_NANOS = 2_000_000_000;

    /** The time that a tick's observations stand for. */
    record Coverage(long from, long until, RawTick tick) {}

    private final SampleSink sink;
    private final SlidingWindow window;
    private final boolean hasTaskThread;
    private final boolean isWall;
    private final RunningThreads running;
    private final PausedStacks paused;
    private final Map<Long, Observation> owners = new HashMap<>();
    private List<Observation> open = new ArrayList<>();
    private boolean isTaskThreadOpen;
    private long openTime;

    /** Until the next tick or the recording's end, it is not known where its time ends. */
    private @Nullable RawTick last;

    private List<Observation> lastObservations = List.of();
    private boolean lastHasTaskThread;
    private int lastEndedWaiters;
    private boolean isLastWritten;
    private long coveredUntil;
    private long nextSweep;
    private long spans;
    private long spanNanos;

    ObservedTime(SampleSink sink, SlidingWindow window, boolean isWall, boolean hasTaskThread, long start) {
        this.sink = sink;
        this.window = window;
        this.isWall = isWall;
        this.hasTaskThread = hasTaskThread;
        running = new RunningThreads(sink, this);
        paused = new PausedStacks(sink);
        coveredUntil = start;
        nextSweep = start;
    }

    /**
     * @param origin null if the thread is outside the recording's scope
     * @param isTaskThread whether it is the thread that began this recording's task
     */
    void observe(SampleView sample, @Nullable Origin origin, boolean isTaskThread, SampleDecoder decoder) {
        beginTick(sample.time());
        if (sample.isInPause()) {
            paused.add(sample, decoder);
            return;
        }
        boolean isRunning = sample.outcome() == WalkResult.RUNNING;
        if (sample.isAfterPause()) {
            paused.match(sample);
        } else if (!isRunning) {
            running.giveUp(sample.systemId());
        }
        if ((sample.isAfterPause() && paused.isCarrier(sample)) || origin == null) {
            return;
        }
        Observation observation = new Observation(sample, origin);
        boolean hasStack = !isRunning && (sample.frameCount() > 0 || !sample.isAfterPause() || sample.isVirtual());
        observation.stack = hasStack ? sink.stackOf(decoder) : null;
        if (sample.isAfterPause() && !paused.complete(observation, sample, observation.stack)) {
            return;
        }
        Observation owner = sample.ownerId() == 0 ? null : owners.get(sample.ownerId());
        if (owner != null) {
            owner.holdUp(observation);
        }
        open.add(observation);
        isTaskThreadOpen |= isTaskThread;
        if (observation.stack == null && sample.isAfterPause()) {
            observation.stack = sink.marker(WalkResult.RUNNING.text(), Flaw.UNSEEN);
        } else if (observation.stack == null) {
            running.add(sample.systemId(), observation);
        }
    }

    /** Takes the owner of a lock, which comes before those that wait for it. It may be outside the recording's scope. */
    void observeOwner(SampleView sample, Origin origin, SampleDecoder decoder) {
        beginTick(sample.time());
        Observation owner = new Observation(sample, origin);
        owners.put(sample.threadId(), owner);
        if (sample.outcome() == WalkResult.RUNNING) {
            running.add(sample.systemId(), owner);
        } else {
            running.giveUp(sample.systemId());
            owner.stack = sink.stackOf(decoder);
        }
    }

    /** Takes a sample from the signal handler, which may be the stack of a thread that was observed running. */
    void answer(SampleView sample, @Nullable Origin origin, SampleDecoder decoder) {
        running.answer(sample, origin, decoder);
    }

    /** Observations whose tick was never closed count for nothing. */
    private void beginTick(long time) {
        if (time != openTime) {
            openTime = time;
            open = new ArrayList<>();
            isTaskThreadOpen = false;
            paused.clear();
            owners.clear();
        }
    }

    void closeTick(RawTick tick) {
        beginTick(tick.time());
        if (last != null && !isLastWritten) {
            writeLast(last, last.end());
        }
        if (isWall && tick.pause() != RawTick.Pause.NONE) {
            blameForSlowStart();
        }
        last = tick;
        lastObservations = open;
        lastHasTaskThread = isTaskThreadOpen;
        lastEndedWaiters = isWall ? 0 : paused.unmatched();
        isLastWritten = false;
        spans += tick.pause() == RawTick.Pause.NONE ? 1 : tick.spans();
        spanNanos += tick.spans() * tick.span();
        // The first tick may be that of the second span. A longer gap is time that nobody observed.
        loseUntil(tick.start() - tick.span());
        if (tick.time() - nextSweep >= 0) {
            running.giveUpBefore(tick.time() - MAX_ANSWER_NANOS);
            nextSweep = tick.time() + MAX_ANSWER_NANOS;
        }
    }

    /** A thread that was still in Java code when another had stopped for the pause is what that one waited for. */
    private void blameForSlowStart() {
        Observation delaying = null;
        boolean hasStopped = false;
        for (Observation observation : open) {
            delaying = observation.isBeforePause && observation.isInJava ? observation : delaying;
            hasStopped |= observation.isBeforePause && !observation.isInJava;
        }
        for (int i = 0; delaying != null && hasStopped && i < open.size(); i++) {
            Observation observation = open.get(i);
            observation.delaysPause = observation.isBeforePause && observation.isInJava;
            if (!observation.delaysPause && isHeldUpByPause(observation)) {
                delaying.holdUp(observation);
            }
        }
    }

    /** A wait that ends during a pause goes on until that is over, and no span can end meanwhile. */
    private static boolean isHeldUpByPause(Observation observation) {
        return observation.feelsPause || !observation.origin.spans().isEmpty();
    }

    /** Accounts for all time up to this. */
    void settleUntil(long time) {
        running.giveUpBefore(Math.max(time, openTime));
        if (last != null) {
            // The next tick would have come within a span.
            writeLast(last, Math.min(time, last.end() + last.span()));
        }
        loseUntil(time);
    }

    /** The mean time between ticks, or 0. */
    long achievedInterval() {
        return spans == 0 ? 0 : spanNanos / spans;
    }

    private void loseUntil(long time) {
        if (time - coveredUntil > 0) {
            double threads = 0;
            for (Observation observation : lastObservations) {
                threads += observation.threads;
            }
            lose(Loss.NO_TICK, time - coveredUntil, isWall ? Math.max(1, threads) : threads);
            coveredUntil = time;
        }
    }

    private void writeLast(RawTick tick, long until) {
        if (until - coveredUntil <= 0) {
            return;
        }
        Coverage coverage = new Coverage(coveredUntil, until, tick);
        coveredUntil = until;
        isLastWritten = true;
        for (Observation observation : lastObservations) {
            observation.coverage = coverage;
            accept(observation);
        }
        lose(Loss.RING_FULL, until - coverage.from, tick.lostThreads());
        lose(Loss.NO_TICK, until - coverage.from, lastEndedWaiters);
        if (isWall && hasTaskThread && !lastHasTaskThread && tick.lostThreads() == 0) {
            lose(Loss.NO_TICK, until - coverage.from, 1);
        }
    }

    /** Writes an observation's samples, if its stack, its time and the stack of its holder are known by now. */
    @Override
    public void accept(Observation observation) {
        RatedStack stack = observation.stack;
        Coverage coverage = observation.coverage;
        Observation holder = observation.holder;
        if (stack != null && !observation.heldUp.isEmpty()) {
            List<Observation> heldUp = observation.heldUp;
            observation.heldUp = List.of();
            heldUp.forEach(this);
        }
        if (stack == null || coverage == null || (holder != null && holder.stack == null)) {
            return;
        }
        Origin origin = holder == null || holder.stack == null
                ? observation.origin
                : observation.origin.behind(new Holder(
                        holder.origin.threadId(),
                        holder.origin.threadName(),
                        holder.origin.state(),
                        holder.stack.stack()));
        observation.coverage = null;
        RawTick tick = coverage.tick;
        long nanos = coverage.until - coverage.from;
        long pieces = Math.clamp(Math.min(tick.spans(), Math.ceilDiv(nanos, tick.span())), 1, MAX_PIECES);
        RatedStack shown = marked(observation, stack, tick);
        if (observation.isLate) {
            // The thread has run since the tick was due, so its stack is no witness of the spans that were missed.
            long believed = tick.spans() == 1 ? nanos : Math.min(nanos, tick.span());
            lose(Loss.NO_TICK, nanos - believed, observation.threads);
            nanos = believed;
            pieces = 1;
            shown = shown.flaw().accuracy() == Accuracy.EXACT
                    ? new RatedStack(shown.stack(), Flaw.LATE, shown.leftOut())
                    : shown;
        }
        long total = Math.round((double) nanos * observation.threads);
        for (long i = 0; i < pieces; i++) {
            long weight = total / pieces + (i < total % pieces ? 1 : 0);
            long time = pieces == 1 ? observation.time : coverage.from + (2 * i + 1) * nanos / (2 * pieces);
            sink.add(shown, weight, time, origin);
        }
    }

    private RatedStack marked(Observation observation, RatedStack stack, RawTick tick) {
        if (observation.delaysPause) {
            return sink.call(stack, Frame.DELAYS_SAFEPOINT);
        }
        if (isWall && isHeldUpByPause(observation) && tick.pause() != RawTick.Pause.NONE) {
            return sink.call(stack, tick.pause() == RawTick.Pause.COLLECTION ? GC_PAUSE : SAFEPOINT);
        }
        return observation.waitedForCpu ? sink.call(stack, NO_CPU) : stack;
    }

    private void lose(Loss loss, long nanos, double threads) {
        window.account().lose(loss, Math.round((double) nanos * threads));
    }
}
