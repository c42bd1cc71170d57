package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.model.Flaw;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/**
 * Gives Flight Recorder's frames to the CPU time that the rounds have measured on threads' clocks. A thread's samples of
 * a short slice of time share its weight there evenly. Virtual threads have no clocks, so they count as one.
 */
public final class ExecutionSamples implements JfrEventMapper {
    private static final long MIN_PERIOD_NANOS = 1_000_000;
    private static final long MIN_SLICE_NANOS = 50_000_000;
    private static final int INTERVALS_IN_SLICE = 10;

    /** Up to JDK 24 most of its walks may fail for a while, and a slice needs one that does not. */
    private static final int PERIODS_IN_INTERVAL = 4;

    private static final int MAX_HELD = 100_000;
    private static final long ALL_VIRTUAL = -1;

    private final JfrSampleFactory samples = new JfrSampleFactory();
    private final Queue<DecodedSample> held =
            new PriorityBlockingQueue<>(64, Comparator.comparingLong(DecodedSample::time));
    private final Queue<DecodedSample> seen = new PriorityQueue<>(Comparator.comparingLong(DecodedSample::time));
    private volatile long interval;
    private volatile long period;

    public ExecutionSamples(long interval) {
        sampleEvery(interval);
    }

    public void sampleEvery(long interval) {
        this.interval = Math.max(MIN_PERIOD_NANOS, interval);
        period = Math.max(MIN_PERIOD_NANOS, interval / PERIODS_IN_INTERVAL);
    }

    /** Keeps a round's sample until it can have better frames, unless too many are waiting. For any thread. */
    public boolean hold(DecodedSample polled) {
        return held.size() < MAX_HELD && held.add(polled);
    }

    @Override
    public String event() {
        return "jdk.ExecutionSample";
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("period", TimeUnit.NANOSECONDS.toMillis(period) + " ms");
    }

    @Override
    public void take(RecordedEvent event, long time, Consumer<DecodedSample> out) {
        RecordedThread thread = event.getThread("sampledThread");
        if (thread != null && event.getStackTrace() != null) {
            seen.add(samples.of(Metric.CPU, time, 0, thread, null, event.getStackTrace())
                    .from(Flaw.FLIGHT_RECORDER));
        }
    }

    @Override
    public void reach(long time, Consumer<DecodedSample> out) {
        long slice = Math.max(MIN_SLICE_NANOS, INTERVALS_IN_SLICE * interval);
        for (DecodedSample first = held.peek(); first != null && first.time() <= time; first = held.peek()) {
            // A round's sample weighs the time before it.
            long from = first.time() - interval;
            long to = time - from < 2 * slice ? time : from + slice;
            takeUpTo(from, seen);
            Map<Long, List<DecodedSample>> stacks = byThread(takeUpTo(to, seen));
            byThread(takeUpTo(to, held))
                    .forEach((thread, polled) -> share(polled, stacks.getOrDefault(thread, List.of()), out));
        }
        takeUpTo(time - interval, seen);
    }

    private static List<DecodedSample> takeUpTo(long time, Queue<DecodedSample> queue) {
        List<DecodedSample> taken = new ArrayList<>();
        while (!queue.isEmpty() && queue.element().time() <= time) {
            taken.add(queue.remove());
        }
        return taken;
    }

    private static Map<Long, List<DecodedSample>> byThread(List<DecodedSample> samples) {
        return samples.stream()
                .collect(Collectors.groupingBy(sample ->
                        sample.isVirtual() ? ALL_VIRTUAL : sample.origin().threadId()));
    }

    /** A platform thread's polled stacks are better than ones that Flight Recorder has cut. */
    private static void share(List<DecodedSample> polled, List<DecodedSample> stacks, Consumer<DecodedSample> out) {
        if (stacks.isEmpty()
                || stacks.stream().anyMatch(stack -> !stack.isVirtual() && stack.flaw() == Flaw.TRUNCATED)) {
            polled.forEach(out);
            return;
        }
        long each = polled.stream().mapToLong(DecodedSample::weight).sum() / stacks.size();
        stacks.forEach(stack -> out.accept(stack.weighing(each)));
    }

    @Override
    public boolean awaitsEvents() {
        return !held.isEmpty();
    }

    @Override
    public long samplingInterval() {
        return period;
    }
}
