package dev.sonde.benchmark;

import java.time.Duration;
import java.util.List;
import workloads.Brief;

/** The share of work on threads that live for a fifth of an interval, against what their clocks measured. */
final class BriefThreads implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(
                1, profiler -> Observation.of(profiler, Duration.ofMillis(10), lab.workload(Brief.class, 30)));
        return List.of(
                Row.of("Brief: error of the share, at 10 ms", "%+.1f pt", trials.median(this::error), "within 3"));
    }

    private double error(Observation seen) {
        double brief = seen.nanosUnder(Brief.class, "brief");
        return 100 * brief / (brief + seen.nanosUnder(Brief.class, "lasting")) - seen.printed("brief");
    }
}
