package dev.sonde.calibration;

import dev.sonde.sample.Metric;
import dev.sonde.testing.FurtherJvms;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/calibrate}. */
@Command(name = "bin/calibrate", description = "Profiles generated programs that measure themselves.")
public final class Calibration implements Callable<Integer> {
    static final List<Metric> METRICS = List.copyOf(EnumSet.range(Metric.CPU, Metric.PAGE_FAULTS));

    /** Those that the peer and the portable sampler are tried with. */
    static final List<Metric> COMMON = List.copyOf(EnumSet.range(Metric.CPU, Metric.LOCK));

    private static final double MIN_COVERAGE = 0.9;

    @Parameters(paramLabel = "JDK", description = "The home of each JDK, to be used in turn (default: the build's).")
    private List<Path> jdks = List.of(Jvm.defaultJdk());

    @Option(names = "--programs", paramLabel = "N", description = "How many to run (default: 300).")
    private int programs = 300;

    @Option(names = "--seed", paramLabel = "N", description = "The first program's seed (default: a new one).")
    private long seed = System.currentTimeMillis() / 1000;

    @Option(names = "--peer", description = "Use async-profiler instead, for one metric in each program.")
    boolean peer;

    @Option(names = "--portable", description = "Use the portable sampler, with native access.")
    boolean portable;

    @Option(names = "--verbose", description = "Print each reading: seed, metric, phase, truth, found, margin, biased.")
    boolean verbose;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Calibration()).execute(arguments));
    }

    enum Profiler {
        SONDE,
        PORTABLE,
        PEER
    }

    static List<Reading> run(long seed, Path jdk, Profiler profiler) {
        Plan plan = Plan.of(seed);
        Jvm jvm = profiler == Profiler.PEER
                ? Jvm.of(
                                UnderPeer.class,
                                Long.toString(seed),
                                COMMON.get((int) (seed % COMMON.size())).name())
                        .flags("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints")
                : Jvm.of(UnderSonde.class, Long.toString(seed), profiler.name());
        boolean isOpenJ9 = FurtherJvms.isOpenJ9(jdk);
        if (isOpenJ9) {
            // Without the first, 0.51 hangs by itself when virtual threads contend for monitors.
            jvm.flags("-XX:-YieldPinnedVirtualThreads", "-agentpath:" + library() + "=alloc");
        }
        if (plan.cores() == 1) {
            jvm.onOneCore();
        }
        return jvm.jdk(jdk)
                .flags(plan.collectorFlag(isOpenJ9), "-Xmx400m")
                .run()
                .succeeded()
                .out()
                .lines()
                .filter(line -> line.startsWith(seed + " "))
                .map(Reading::parse)
                .toList();
    }

    private static Path library() {
        return Scratch.resource("/dev/sonde/core/libsonde-linux-x64.so");
    }

    static double coverage(List<Reading> readings) {
        return readings.stream()
                .mapToDouble(reading -> reading.isWithinMargin() ? 1 : 0)
                .average()
                .orElse(1);
    }

    @Override
    public Integer call() {
        Profiler profiler = peer ? Profiler.PEER : portable ? Profiler.PORTABLE : Profiler.SONDE;
        List<Reading> all = new ArrayList<>();
        for (long next = seed; next < seed + programs; next++) {
            List<Reading> readings = run(next, jdks.get((int) (next / COMMON.size() % jdks.size())), profiler);
            readings.stream().filter(_ -> verbose).forEach(System.out::println);
            all.addAll(readings);
        }
        System.out.println(programs + " programs from seed " + seed);
        System.out.println(
                "| Metric | Shares | Inside the margin | Mean error, points | Totals | Within 2% or the margin"
                        + " | Mean error | Not exact, or lost |\n|" + " --- |".repeat(8));
        boolean passed = true;
        for (Metric metric : profiler == Profiler.SONDE ? METRICS : COMMON) {
            passed &= report(
                    metric,
                    all.stream().filter(reading -> reading.metric() == metric).toList());
        }
        for (String subject : peer ? List.<String>of() : List.of(Reading.SPANS, Reading.HOLDERS)) {
            List<Reading> own = all.stream()
                    .filter(reading -> reading.subject().equals(subject))
                    .toList();
            System.out.printf(
                    Locale.ROOT,
                    "| of those, %s | %d | %.1f%% | %.1f | | | | |%n",
                    subject,
                    own.size(),
                    100 * coverage(own),
                    100 * meanError(own));
        }
        return passed || peer ? 0 : 1;
    }

    private boolean report(Metric metric, List<Reading> readings) {
        List<Reading> shares =
                readings.stream().filter(reading -> !reading.isTotal()).toList();
        List<Reading> totals = readings.stream().filter(Reading::isTotal).toList();
        double biased = totals.stream().mapToDouble(Reading::biased).average().orElse(0);
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.1f%% | %.1f | %d | %.1f%% | %.1f%% | %.0f%% |%n",
                metric,
                shares.size(),
                100 * coverage(shares),
                100 * meanError(shares),
                totals.size(),
                100 * coverage(totals),
                100 * meanError(totals),
                100 * biased);
        // Samples that are called biased make no promise, but for the portable sampler's, which has margins of its own.
        return (biased > 0.9 && (!portable || metric == Metric.LIVE))
                || Math.min(coverage(shares), coverage(totals)) >= MIN_COVERAGE;
    }

    private static double meanError(List<Reading> readings) {
        return readings.stream().mapToDouble(Reading::error).average().orElse(0);
    }
}
