package dev.sonde.benchmark;

import java.util.List;
import workloads.Overhead;
import workloads.StolenInTurns;

/** All that Sonde costs javac at the default interval: its samples, at their price in Stolen, and its threads. */
final class TotalCost implements Figure {
    private static final String GOAL = "under 0.5%";

    @Override
    public List<Row> measure(Lab lab) {
        double price =
                Observation.of(lab.workload(StolenInTurns.class, 2, "100")).printed("sonde_ns");
        Observation seen = Observation.of(lab.workload(Overhead.class, 60, ShareUnder.SOURCES));
        double all = seen.printed("first_all") + seen.printed("second_all");
        double samples = 100 * seen.printed("samples") * price / all;
        double own = 100 * (seen.printed("first_own") + seen.printed("second_own")) / all;
        double steady = 100 * seen.printed("second_own") / seen.printed("second_all");
        return List.of(
                Row.alone("Compile: samples at their price", "%.2f%%", samples, ""),
                Row.alone("Compile: with Sonde's threads, start included", "%.2f%%", samples + own, GOAL),
                Row.alone("Compile: with Sonde's threads, second half", "%.2f%%", samples + steady, GOAL));
    }
}
