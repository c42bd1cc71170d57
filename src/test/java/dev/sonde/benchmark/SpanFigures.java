package dev.sonde.benchmark;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import workloads.Tail;

/** What a span costs, and how right the profile of the slow requests among 400 virtual threads is. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(value = 1, jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class SpanFigures implements Figure {
    @State(Scope.Benchmark)
    public static class Recording {
        private Recorder recorder;

        @Setup
        public void start() {
            recorder = Sonde.start(Settings.wall());
        }

        @TearDown
        public void stop() {
            recorder.close();
        }
    }

    @Benchmark
    public void withoutRecorder() {
        Sonde.span("GET /item").close();
    }

    @Benchmark
    public void whileRecording(Recording recording) {
        Sonde.span("GET /item").close();
    }

    @Benchmark
    public long twoReadingsOfTheClock() {
        long start = System.nanoTime();
        return System.nanoTime() - start;
    }

    /** Prints the errors of a saved profile of {@link Tail}. */
    public static void main(String[] arguments) throws InterruptedException {
        Tail tail = new Tail(Tail.Cause.valueOf(arguments[0]));
        Path file = Path.of("tail.jfr");
        Sonde.profile(Settings.wall().app("workloads"), () -> tail.serve(400, 10))
                .save(file);
        Profile profile = Profile.read(file);
        Profile slow = profile.slowerThan(Duration.ofNanos(Tail.SLOW_NANOS));
        double truth =
                (double) tail.truth.values().stream().mapToLong(LongAdder::sum).sum();
        double worst = tail.truth.entrySet().stream()
                .mapToDouble(part -> Math.abs(slow.share("Tail." + part.getKey())
                        - (double) part.getValue().sum() / truth))
                .max()
                .orElseThrow();
        System.out.println("share " + 100 * worst);
        System.out.println("total " + 100 * ((double) slow.total() / truth - 1));
        System.err.println(profile.whySlow(Tail.SPAN));
    }

    @Override
    public List<Row> measure(Lab lab) {
        List<Row> rows = new ArrayList<>();
        for (Tail.Cause cause : Tail.Cause.values()) {
            Jvm.Result result = Jvm.of(SpanFigures.class, cause.name()).run().succeeded();
            List<Double> errors = result.out()
                    .lines()
                    .map(line -> Double.valueOf(line.split(" ", 2)[1]))
                    .toList();
            System.err.print(result.err());
            rows.add(Row.alone("Tail, " + cause + ": largest error of a cause's share", "%.1f pt", errors.get(0), "5"));
            rows.add(Row.alone(
                    "Tail, " + cause + ": error of the slow requests' time", "%+.1f%%", errors.get(1), "10%"));
        }
        try {
            var options = new OptionsBuilder().include(getClass().getName()).verbosity(VerboseMode.SILENT);
            for (RunResult result : new Runner(options.build()).run()) {
                rows.add(Row.alone(
                        "A span (JMH): " + result.getPrimaryResult().getLabel(),
                        "%.0f ns",
                        result.getPrimaryResult().getScore(),
                        "under 100 ns"));
            }
        } catch (RunnerException e) {
            throw new IllegalStateException(e);
        }
        return rows;
    }
}
