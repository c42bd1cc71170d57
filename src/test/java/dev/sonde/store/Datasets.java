package dev.sonde.store;

import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Small profiles for tests, at an interval of 1 ms. */
public final class Datasets {
    public static final long MS = 1_000_000;

    private final StackTable table = new StackTable(Integer.MAX_VALUE);

    public static Dataset dataset(Event... events) {
        return dataset(Provenance.UNKNOWN, events);
    }

    public static Dataset dataset(Provenance provenance, Event... events) {
        Instant start = Instant.parse("2026-01-02T03:04:05Z");
        return new Dataset(Metric.CPU, MS, start, Duration.ofSeconds(2), List.of(events), provenance);
    }

    /** A compiled method if the name has a dot, else a native function. */
    public static Frame frame(String name) {
        int dot = name.lastIndexOf('.');
        return dot < 0
                ? Frame.function(name, Kind.NATIVE)
                : Frame.method(name.substring(0, dot), name.substring(dot + 1), "()V", 1, Kind.COMPILED);
    }

    public Stack stack(Frame... rootFirst) {
        Stack stack = null;
        for (Frame frame : rootFirst) {
            stack = table.call(stack, frame);
        }
        return stack;
    }

    public Event event(long weight, Frame... rootFirst) {
        return new Event(stack(rootFirst), weight, 1, 0, Origin.UNKNOWN, Flaw.NONE);
    }

    public Event event(long weight, String... rootFirst) {
        return event(weight, Arrays.stream(rootFirst).map(Datasets::frame).toArray(Frame[]::new));
    }

    /** A sample whose frames are Deep.level1 to Deep.levelN. */
    public Event deep(long weight, int depth) {
        return event(
                weight,
                IntStream.rangeClosed(1, depth).mapToObj(i -> "Deep.level" + i).toArray(String[]::new));
    }
}
