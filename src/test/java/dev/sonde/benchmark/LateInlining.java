package dev.sonde.benchmark;

import java.util.List;
import workloads.LateStart;

/** The share of an inlined method that was compiled before the profiler started. */
final class LateInlining implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(1, profiler -> Observation.of(lab.workload(LateStart.class, 5, profiler.name())));
        return List.of(Row.of(
                "Inlined, started late: samples that hold divide",
                "%.2f%%",
                trials.median(seen -> seen.printed("divide")),
                "at least 98%"));
    }
}
