package dev.sonde.benchmark;

import java.util.List;
import workloads.Yields;

/** What a profiler adds to the yield of a virtual thread. */
final class YieldCost implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(3, profiler -> Observation.of(lab.workload(Yields.class, 3, profiler.name())));
        return List.of(
                Row.of(
                        "Yields: while recording",
                        "%+.1f%%",
                        trials.median(seen -> seen.printed("during")),
                        "within 5%"),
                Row.of("Yields: after the stop", "%+.1f%%", trials.median(seen -> seen.printed("after")), "within 5%"));
    }
}
