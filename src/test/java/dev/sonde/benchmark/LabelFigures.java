package dev.sonde.benchmark;

import dev.sonde.Sonde;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import workloads.Labelled;

/** How often a sample has the right label, and what a label costs. */
public class LabelFigures implements Figure {
    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    @Warmup(iterations = 2, time = 1)
    @Measurement(iterations = 4, time = 1)
    @Fork(1)
    public void openAndClose(Blackhole sink) {
        try (var scope = Sonde.label("route", "/search")) {
            sink.consume(scope);
        }
    }

    @Override
    public List<Row> measure(Lab lab) {
        double right = Observation.of(lab.workload(Labelled.class, 4)).printed("right");
        try {
            var options = new OptionsBuilder().include(getClass().getName()).verbosity(VerboseMode.SILENT);
            double nanos =
                    new Runner(options.build()).runSingle().getPrimaryResult().getScore();
            return List.of(
                    Row.alone("Labelled: samples with the right label", "%.2f%%", right, "at least 99%"),
                    Row.alone("Opening and closing a label (JMH)", "%.0f ns", nanos, "under 100 ns"));
        } catch (RunnerException e) {
            throw new IllegalStateException(e);
        }
    }
}
