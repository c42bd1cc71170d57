package dev.sonde.benchmark;

import java.util.List;
import workloads.Split;

/** How far the profile lies from what the thread's own clock measured. */
final class SplitAccuracy implements Figure {
    private static final List<String> PHASES = List.of("large", "medium", "small");

    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(
                1,
                profiler -> Observation.of(profiler, Lab.INTERVAL, lab.workload(Split.class, 10))
                        .workload());
        return List.of(
                Row.of(
                        "Split: largest error of a share",
                        "%.2f pt",
                        trials.median(SplitAccuracy::shareError),
                        "at most 1.5"),
                Row.of("Split: total against CPU time", "%+.2f%%", trials.median(this::totalError), "within 3%"));
    }

    static double shareError(Observation seen) {
        double all = seen.nanos();
        return PHASES.stream()
                .mapToDouble(phase -> Math.abs(100 * seen.nanosUnder(Split.class, phase) / all - seen.printed(phase)))
                .max()
                .orElseThrow();
    }

    private double totalError(Observation seen) {
        return 100 * (seen.nanos() / seen.printed("thread_cpu_ns") - 1);
    }
}
