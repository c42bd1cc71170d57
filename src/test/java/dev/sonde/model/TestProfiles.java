package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Small profiles for tests, at an interval of 1 ms. */
public final class TestProfiles {
    public static final long MS = 1_000_000;

    private final StackTable table = new StackTable(Integer.MAX_VALUE);

    public static ProfileData dataset(Event... events) {
        return dataset(Provenance.UNKNOWN, events);
    }

    public static ProfileData dataset(Provenance provenance, Event... events) {
        Instant start = Instant.parse("2026-01-02T03:04:05Z");
        return new ProfileData(Metric.CPU, MS, start, Duration.ofSeconds(2), List.of(events), provenance);
    }

    /** So many samples over so many distinct stacks, 20 to 40 deep, of 5,000 methods, on 16 threads with 8 labels. */
    public static ProfileData large(int samples, int stacks) {
        Random random = new Random(1);
        Frame[] methods = IntStream.range(0, 5000)
                .mapToObj(i -> Frame.method(
                        "com.acme.module" + i % 50 + ".Type" + i % 700, "method" + i, "()V", i % 300, Kind.COMPILED))
                .toArray(Frame[]::new);
        StackTable table = new StackTable(Integer.MAX_VALUE);
        Set<Stack> distinct = new LinkedHashSet<>();
        List<Stack> trunks = new ArrayList<>();
        while (distinct.size() < stacks) {
            // As in a real program, a stack shares most of its callers with another.
            List<CallFrame> model = trunks.isEmpty()
                    ? List.of()
                    : trunks.get(random.nextInt(trunks.size())).frames();
            int depth = random.nextInt(20, 41);
            int shared = Math.min(model.size(), depth - random.nextInt(1, 8));
            Stack stack = null;
            for (int i = 0; i < depth; i++) {
                Frame frame = i < shared ? (Frame) model.get(model.size() - 1 - i) : methods[random.nextInt(5000)];
                stack = table.call(stack, frame);
            }
            if (distinct.add(stack)) {
                trunks.add(stack);
            }
        }
        List<Origin> origins = IntStream.range(0, 128)
                .mapToObj(i -> new Origin(
                        1 + i % 16, "worker-" + i % 16, Thread.State.RUNNABLE, Map.of("route", "/page/" + i / 16)))
                .toList();
        ProfileData empty = dataset();
        long start = empty.start().getEpochSecond() * 1_000_000_000;
        List<Event> events = new ArrayList<>(samples);
        for (int i = 0; i < samples; i++) {
            Stack stack = trunks.get(i < stacks ? i : random.nextInt(stacks));
            long weight = MS + random.nextInt(-100_000, 100_000);
            events.add(new Event(stack, weight, 1, start + i * MS / 16, origins.get(random.nextInt(128)), Flaw.NONE));
        }
        return new ProfileData(
                Metric.CPU, MS, empty.start(), Duration.ofNanos(samples * MS / 16), events, Provenance.UNKNOWN);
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
        return event(weight, Arrays.stream(rootFirst).map(TestProfiles::frame).toArray(Frame[]::new));
    }

    /** A sample whose frames are Deep.level1 to Deep.levelN. */
    public Event deep(long weight, int depth) {
        return event(
                weight,
                IntStream.rangeClosed(1, depth).mapToObj(i -> "Deep.level" + i).toArray(String[]::new));
    }
}
