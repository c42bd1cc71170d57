package dev.sonde.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import workloads.Stolen;
import workloads.StolenInTurns;

/** What one sample takes from the thread that it interrupts, and what the other threads use meanwhile. */
final class SampleCost implements Figure {
    private static final Duration INTERVAL = Duration.ofNanos(200_000);

    @Override
    public List<Row> measure(Lab lab) {
        List<Row> rows = new ArrayList<>();
        for (int depth : new int[] {10, 100, 1000}) {
            String name = "Stolen, depth " + depth + ": ";
            Observation turns = Observation.of(lab.workload(StolenInTurns.class, 6, "" + depth));
            ToDoubleFunction<Profiler> pause =
                    profiler -> turns.printed(profiler == Profiler.SONDE ? "sonde_ns" : "peer_ns") / 1000;
            rows.add(Row.of(name + "median pause", "%.1f us", pause, ""));
            rows.add(Row.of(
                    name + "median ratio of paired turns",
                    "%.2f",
                    profiler -> profiler == Profiler.SONDE ? turns.printed("ratio") : 1,
                    "at most 0.7"));
            var trials = lab.inTurns(
                    1, profiler -> Observation.of(profiler, INTERVAL, lab.workload(Stolen.class, 2, "" + depth)));
            // Too few pauses would mean that the median is that of the kernel's own interrupts.
            rows.add(Row.of(name + "pauses in 2 s", "%.0f", trials.median(seen -> seen.printed("pauses")), ""));
            rows.add(Row.of(
                    name + "other threads' CPU", "%.0f ms", trials.median(seen -> seen.printed("others_cpu_ms")), ""));
        }
        return rows;
    }
}
