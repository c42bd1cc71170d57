package dev.sonde.benchmark;

import static dev.sonde.benchmark.Contender.ASYNC_PROFILER;
import static dev.sonde.benchmark.Contender.EMPTY_HANDLER;
import static dev.sonde.benchmark.Contender.JFR;
import static dev.sonde.benchmark.Contender.NOTHING;
import static dev.sonde.benchmark.Contender.ONE_DOWNCALL;
import static dev.sonde.benchmark.Contender.SONDE;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import workloads.Split;
import workloads.Stolen;

/** What a profiler adds to the whole process. Each figure is the median of rounds, in which all take a turn. */
final class ProcessCost {
    private static final Duration DEFAULT = Duration.ofMillis(10);
    private static final Duration FAST = Duration.ofNanos(250_000);
    private static final Path USAGE = usage();

    private ProcessCost() {}

    private static Path usage() {
        Path folder = Scratch.folder();
        String source = Path.of("src/test/c/usage.c").toAbsolutePath().toString();
        try (Fork gcc = new Fork(List.of("gcc", "-o", "usage", source), folder, "", Duration.ofMinutes(1))) {
            gcc.await().succeeded();
        }
        return folder.resolve("usage");
    }

    static List<Row> shortProgram(Lab lab) {
        Rounds rounds = Rounds.of(
                lab.rounds(11),
                List.of(NOTHING, SONDE, ASYNC_PROFILER, JFR, ONE_DOWNCALL),
                contender -> contender.addTo(program(lab, Split.class, "0.2"), DEFAULT));
        ToDoubleFunction<Observation> cpu = seen -> seen.printed("process_cpu_ms");
        List<Row> rows = rounds.rows("CPU added to a 0.2 s program", "%.0f ms", cpu);
        rows.add(Row.alone("  Sonde over one downcall", "%.2f", rounds.ratio(ONE_DOWNCALL, cpu), "at most 2"));
        return rows;
    }

    /** The pauses of the one busy thread and the CPU time of all others, over the samples that were due. */
    static List<Row> sample(Lab lab) {
        double seconds = lab.seconds(8.5);
        Rounds rounds = Rounds.of(
                lab.rounds(5),
                List.of(NOTHING, SONDE, ASYNC_PROFILER, EMPTY_HANDLER),
                contender -> contender.addTo(program(lab, Stolen.class, Double.toString(seconds), "100"), FAST));
        double samples = seconds * 1e9 / (double) FAST.toNanos();
        ToDoubleFunction<Observation> micros =
                seen -> (seen.printed("paused_ms") + seen.printed("others_cpu_ms")) * 1000 / samples;
        List<Row> rows = rounds.rows("A sample at 250 us, to the whole process", "%.1f us", micros);
        rows.add(Row.alone("  Sonde over async-profiler", "%.2f", rounds.ratio(ASYNC_PROFILER, micros), "at most 0.8"));
        return rows;
    }

    static List<Row> peak(Lab lab) {
        Rounds rounds = Rounds.of(
                lab.rounds(5),
                List.of(NOTHING, SONDE, ASYNC_PROFILER),
                contender ->
                        contender.addTo(program(lab, Split.class, Double.toString(lab.seconds(10))), Lab.INTERVAL));
        return rounds.rows("Peak RSS added to 10 s at 1 ms", "%.1f MB", seen -> seen.printed("peak_mb"));
    }

    static List<Row> compilers(Lab lab) {
        List<Row> rows = new ArrayList<>();
        for (Duration interval : List.of(DEFAULT, Lab.INTERVAL)) {
            var trials =
                    lab.inTurns(11, profiler -> Observation.of(profiler, interval, program(lab, Split.class, "0.7")));
            rows.add(Row.of(
                    "Compiler threads in 0.7 s, at " + interval.toMillis() + " ms",
                    "%.1f%%",
                    trials.median(
                            seen -> 100 * seen.share(frames -> frames.getFirst().matches("\\[C\\d Compiler.*"))),
                    "within 5 points"));
        }
        return rows;
    }

    /** With nothing but the workloads on its class path, since each jar there slows the loading of an agent. */
    private static Jvm program(Lab lab, Class<?> main, String... arguments) {
        return lab.prepare(Jvm.bare("-cp", Jvm.testClasses().toString(), main.getName()))
                .with(arguments)
                .under(USAGE.toString());
    }

    private record Rounds(Map<Contender, List<Observation>> seen) {
        static Rounds of(int count, List<Contender> contenders, Function<Contender, Jvm> jvm) {
            Map<Contender, List<Observation>> seen = new EnumMap<>(Contender.class);
            for (int round = 0; round < count; round++) {
                for (Contender contender : round % 2 == 0 ? contenders : contenders.reversed()) {
                    seen.computeIfAbsent(contender, _ -> new ArrayList<>()).add(Observation.of(jvm.apply(contender)));
                }
            }
            return new Rounds(seen);
        }

        private double added(Contender contender, int round, ToDoubleFunction<Observation> value) {
            return value.applyAsDouble(seen.get(contender).get(round))
                    - value.applyAsDouble(seen.get(NOTHING).get(round));
        }

        private double medianAdded(Contender contender, ToDoubleFunction<Observation> value) {
            return Lab.median(eachRound().mapToDouble(round -> added(contender, round, value)));
        }

        double ratio(Contender other, ToDoubleFunction<Observation> value) {
            return Lab.median(
                    eachRound().mapToDouble(round -> added(SONDE, round, value) / added(other, round, value)));
        }

        private IntStream eachRound() {
            return IntStream.range(0, seen.get(NOTHING).size());
        }

        List<Row> rows(String figure, String format, ToDoubleFunction<Observation> value) {
            List<Row> rows = new ArrayList<>();
            rows.add(Row.of(
                    figure,
                    format,
                    profiler -> medianAdded(profiler == Profiler.SONDE ? SONDE : ASYNC_PROFILER, value),
                    ""));
            for (Contender other : List.of(JFR, EMPTY_HANDLER, ONE_DOWNCALL)) {
                if (seen.containsKey(other)) {
                    String name = other.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                    rows.add(Row.alone("  The same for " + name, format, medianAdded(other, value), ""));
                }
            }
            return rows;
        }
    }
}
