package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import workloads.Allocating;
import workloads.Contended;
import workloads.Garbage;
import workloads.Leak;

/** The truth of allocation, live memory and lock waits, against what the workloads counted themselves. */
final class EventFigures {
    private EventFigures() {}

    private static Observation observe(Profiler profiler, String metric, Jvm workload) {
        Jvm.Result result = profiler.addEvents(workload, metric).run().succeeded();
        return Observation.parse(result.out(), result.file(Profiler.FILE), 1);
    }

    static List<Row> allocation(Lab lab) {
        var trials = lab.inTurns(1, profiler -> observe(profiler, "alloc", lab.prepare(Jvm.of(Allocating.class, "2"))));
        List<Row> rows = new ArrayList<>();
        for (String site : Allocating.SITES) {
            rows.add(Row.of(
                    "Allocating: error of the bytes of " + site,
                    "%+.1f%%",
                    trials.median(seen -> 100 * (seen.nanosUnder(Allocating.class, site) / seen.printed(site) - 1)),
                    "within 5"));
        }
        return rows;
    }

    static List<Row> allocationCost(Lab lab) {
        var trials = lab.inTurns(
                5,
                profiler -> observe(profiler, "alloc", garbage(lab)).printed("megabyte_ns")
                        / Observation.of(garbage(lab)).printed("megabyte_ns"));
        return List.of(Row.of(
                "Garbage: slowdown at 512k", "%+.1f%%", trials.median(ratio -> 100 * (ratio - 1)), "the peer's"));
    }

    private static Jvm garbage(Lab lab) {
        return lab.workload(Garbage.class, 3).flags("-Xms256m", "-Xmx256m", "-XX:+UseSerialGC");
    }

    static List<Row> live(Lab lab) {
        var trials = lab.inTurns(1, profiler -> observe(profiler, "live", lab.prepare(Jvm.of(Leak.class, "4"))));
        return List.of(Row.of(
                "Leak: share of live bytes",
                "%.1f%%",
                trials.median(seen -> 100 * seen.nanosUnder(Leak.class, "leak") / seen.nanos()),
                "95 or more"));
    }

    static List<Row> locks(Lab lab) {
        var trials = lab.inTurns(
                1,
                profiler -> observe(
                        profiler,
                        "lock",
                        lab.workload(Contended.class, 10).flags("-Djdk.virtualThreadScheduler.parallelism=8")));
        return List.of(Row.of(
                "Contended: largest error of a share", "%.1f pt", trials.median(EventFigures::worst), "within 3"));
    }

    private static double worst(Observation seen) {
        double all = Arrays.stream(Contended.SITES).mapToDouble(seen::printed).sum();
        return Arrays.stream(Contended.SITES)
                .mapToDouble(site -> 100
                        * Math.abs(seen.nanosUnder(Contended.class, site) / seen.nanos() - seen.printed(site) / all))
                .max()
                .orElseThrow();
    }
}
