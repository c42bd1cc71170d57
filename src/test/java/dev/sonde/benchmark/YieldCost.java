package dev.sonde.benchmark;

import java.util.List;
import java.util.function.ToDoubleFunction;
import workloads.Yields;

/** What a profiler adds to the yield of a virtual thread. */
final class YieldCost implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(4, profiler -> Observation.of(lab.workload(Yields.class, 2, profiler.name())));
        return List.of(
                Row.of("Yields: while recording", "%+.1f%%", slowdown(trials, "during"), "within 5%"),
                Row.of("Yields: after the stop", "%+.1f%%", slowdown(trials, "after"), "within 5%"));
    }

    /** A shared machine slows by a third for seconds on end, with or without a profiler, so each phase's best counts. */
    private static ToDoubleFunction<Profiler> slowdown(Lab.Trials<Observation> trials, String phase) {
        return profiler -> 100 * (best(trials, profiler, phase) / best(trials, profiler, "before") - 1);
    }

    private static double best(Lab.Trials<Observation> trials, Profiler profiler, String phase) {
        return trials.results().get(profiler).stream()
                .mapToDouble(seen -> seen.printed(phase))
                .min()
                .orElseThrow();
    }
}
