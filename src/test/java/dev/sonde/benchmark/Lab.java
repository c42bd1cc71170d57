package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Option;

/** The conditions that all figures share. */
final class Lab {
    static final Duration INTERVAL = Duration.ofMillis(1);

    @Option(names = "--jdk", paramLabel = "HOME", description = "The JDK to measure on (default: the build's).")
    private Path jdk = Jvm.defaultJdk();

    @Option(names = "--flag", paramLabel = "FLAG", description = "A flag for each JVM, as in --flag=-XX:+UseZGC.")
    private List<String> flags = new ArrayList<>();

    @Option(names = "--seconds", paramLabel = "N", description = "The length of a run (default: about 10).")
    private double seconds;

    @Option(names = "--rounds", paramLabel = "N", description = "Runs behind a median (default: 1).")
    private int rounds;

    String describe() {
        return "JDK " + jdk + ", flags " + flags + ", " + Runtime.getRuntime().availableProcessors() + " processors";
    }

    double seconds(double usualSeconds) {
        return seconds > 0 ? seconds : usualSeconds;
    }

    int rounds(int usualRounds) {
        return rounds > 0 ? rounds : usualRounds;
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** A JVM that runs a workload through {@link OwnThread}, for {@code usualSeconds} unless the user chose. */
    Jvm workload(Class<?> main, double usualSeconds, String... arguments) {
        double length = seconds(usualSeconds);
        return Jvm.of(OwnThread.class, main.getName(), Double.toString(length))
                .with(arguments)
                .jdk(jdk)
                .flags("-Djava.io.tmpdir=" + Scratch.folder())
                .flags(flags.toArray(String[]::new))
                .limit(Duration.ofSeconds(30 + 3 * (long) length));
    }

    /** Gives any JVM the chosen JDK and flags. */
    Jvm prepare(Jvm jvm) {
        return jvm.jdk(jdk).flags(flags.toArray(String[]::new));
    }

    /** Runs a trial for each profiler in each round. They take turns at going first, so that drift hits both. */
    <T> Trials<T> inTurns(int usualRounds, Function<Profiler, T> trial) {
        Map<Profiler, List<T>> results = new EnumMap<>(Profiler.class);
        List<Profiler> order = List.of(Profiler.values());
        for (int round = 0; round < rounds(usualRounds); round++, order = order.reversed()) {
            for (Profiler profiler : order) {
                List<T> own = results.computeIfAbsent(profiler, _ -> new ArrayList<>());
                try {
                    own.add(trial.apply(profiler));
                } catch (AssertionError e) {
                    if (profiler == Profiler.SONDE) {
                        throw e;
                    }
                    System.out.println("The peer's run failed: "
                            + e.toString().lines().limit(8).toList());
                }
            }
        }
        return new Trials<>(results);
    }

    record Trials<T>(Map<Profiler, List<T>> results) {
        ToDoubleFunction<Profiler> median(ToDoubleFunction<T> value) {
            return profiler -> Lab.median(results.get(profiler).stream().mapToDouble(value));
        }
    }
}
