package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The one kind of {@link Sample}. */
public record Event(Stack stack, long weight, long count, long epochNanos, Origin origin, Flaw flaw) implements Sample {
    public Event weighing(long other) {
        return new Event(stack, other, count, epochNanos, origin, flaw);
    }

    public Event of(Origin other) {
        return new Event(stack, weight, count, epochNanos, other, flaw);
    }

    public Event in(Stack other) {
        return new Event(other, weight, count, epochNanos, origin, flaw);
    }

    @Override
    public List<CallFrame> frames() {
        return stack.frames();
    }

    @Override
    public Instant time() {
        return Instant.ofEpochSecond(0, epochNanos);
    }

    @Override
    public long threadId() {
        return origin.threadId();
    }

    @Override
    public String threadName() {
        return origin.threadName();
    }

    @Override
    public Thread.State state() {
        return origin.state();
    }

    @Override
    public Map<String, String> labels() {
        return origin.labels();
    }

    @Override
    public Accuracy accuracy() {
        return flaw.accuracy();
    }

    @Override
    public String toString() {
        return stack.frame() + " on " + Printable.of(threadName()) + ", weight " + weight;
    }
}
