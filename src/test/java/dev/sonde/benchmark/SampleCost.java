package dev.sonde.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import workloads.Stolen;

/** What one sample takes from the thread that it interrupts, and what the other threads use meanwhile. */
final class SampleCost implements Figure {
    private static final Duration INTERVAL = Duration.ofNanos(200_000);

    @Override
    public List<Row> measure(Lab lab) {
        List<Row> rows = new ArrayList<>();
        for (int depth : new int[] {10, 100, 1000}) {
            var trials = lab.inTurns(
                    5, profiler -> Observation.of(profiler, INTERVAL, lab.workload(Stolen.class, 2, "" + depth)));
            var pause = trials.median(seen -> seen.printed("median_ns") / 1000);
            double peers = pause.applyAsDouble(Profiler.ASYNC_PROFILER);
            String name = "Stolen, depth " + depth + ": ";
            rows.add(Row.of(name + "median pause", "%.1f us", pause, ""));
            rows.add(Row.of(
                    name + "ratio",
                    "%.2f",
                    profiler -> pause.applyAsDouble(profiler) / peers,
                    depth == 100 ? "at most 1" : ""));
            // Too few pauses would mean that the median is that of the kernel's own interrupts.
            rows.add(Row.of(name + "pauses", "%.0f", trials.median(seen -> seen.printed("pauses")), ""));
            rows.add(Row.of(
                    name + "other threads' CPU", "%.0f ms", trials.median(seen -> seen.printed("others_cpu_ms")), ""));
        }
        return rows;
    }
}
