package dev.sonde.store;

import dev.sonde.core.SampleView;
import dev.sonde.core.WalkResult;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.store.SampleSink.RatedStack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Observations of running threads, which wait for the stacks that the threads give themselves a moment later. One that
 * gets no answer shows as {@code [running]}, and never takes another stack.
 */
final class RunningThreads {
    private static final int MAX_THREADS = 4096;
    private static final int MAX_PER_THREAD = 1024;

    /** The ticker may itself have had the thread's processor, but not for longer than this. */
    private static final long MAX_TICK_NANOS = 300_000;

    private final SampleSink sink;
    private final Consumer<Observation> whenKnown;
    private final Map<Integer, List<Observation>> bySystemId = new LinkedHashMap<>();

    RunningThreads(SampleSink sink, Consumer<Observation> whenKnown) {
        this.sink = sink;
        this.whenKnown = whenKnown;
    }

    void add(int systemId, Observation running) {
        List<Observation> waiting = bySystemId.get(systemId);
        if (waiting == null || waiting.size() >= MAX_PER_THREAD) {
            giveUp(
                    waiting == null && bySystemId.size() >= MAX_THREADS
                            ? bySystemId.keySet().iterator().next()
                            : systemId);
            waiting = new ArrayList<>(2);
            bySystemId.put(systemId, waiting);
        }
        waiting.add(running);
    }

    /** @param origin the sample's own, or null if that is outside the recording's scope */
    void answer(SampleView sample, @Nullable Origin origin, SampleDecoder decoder) {
        List<Observation> waiting = bySystemId.get(sample.systemId());
        // A tick of the CPU clock will do, unless it found the thread on the other side of Java's border.
        if (waiting == null
                || sample.time() < waiting.getFirst().time
                || (!sample.isRequested() && sample.isInJava() != waiting.getLast().isInJava)) {
            return;
        }
        bySystemId.remove(sample.systemId());
        RatedStack stack = sink.stackOf(decoder);
        for (Observation running : waiting) {
            boolean isSameThread = sample.threadId() == 0 || sample.threadId() == running.origin.threadId();
            // One that has only just got the carrier stands for its kind as well as the one that was observed.
            boolean isSuccessor = running.isVirtual && sample.isVirtual() && !running.isOfTaskThread;
            if (!isSameThread && isSuccessor && origin != null) {
                running.origin = origin;
                isSameThread = true;
            }
            running.waitedForCpu = sample.waitedForCpu() && sample.time() - running.time > MAX_TICK_NANOS;
            settle(running, isSameThread && sample.isVirtual() == running.isVirtual ? stack : unseen());
        }
    }

    /** The thread has been seen to stand still, so whatever it answers is from other work. */
    void giveUp(int systemId) {
        List<Observation> waiting = bySystemId.isEmpty() ? null : bySystemId.remove(systemId);
        for (int i = 0; waiting != null && i < waiting.size(); i++) {
            settle(waiting.get(i), unseen());
        }
    }

    void giveUpBefore(long time) {
        for (int systemId : bySystemId.isEmpty() ? List.<Integer>of() : List.copyOf(bySystemId.keySet())) {
            List<Observation> waiting = bySystemId.get(systemId);
            if (waiting != null && waiting.getLast().time - time <= 0) {
                giveUp(systemId);
            }
        }
    }

    private RatedStack unseen() {
        return sink.marker(WalkResult.RUNNING.text(), Flaw.UNSEEN);
    }

    private void settle(Observation running, RatedStack stack) {
        running.stack = stack;
        whenKnown.accept(running);
    }
}
