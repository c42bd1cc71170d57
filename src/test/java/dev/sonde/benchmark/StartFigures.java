package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.time.Duration;
import java.util.List;
import workloads.Starts;
import workloads.Thousands;

/** How long a start and a stop take, through each profiler's Java API. */
final class StartFigures {
    private static final String GOAL = "at most the peer's";

    private StartFigures() {}

    static List<Row> starts(Lab lab) {
        var first = lab.inTurns(11, profiler -> Observation.of(lab.prepare(Jvm.of(Starts.class, profiler.name()))));
        var later =
                lab.inTurns(1, profiler -> Observation.of(lab.prepare(Jvm.of(Starts.class, profiler.name(), "more"))));
        return List.of(
                Row.of("First start", "%.0f ms", first.median(seen -> seen.printed("first_ms")), ""),
                Row.of("First start and stop", "%.0f ms", first.median(seen -> seen.printed("both_ms")), GOAL),
                Row.of(
                        "Start and stop, 5 ms after the last",
                        "%.2f ms",
                        later.median(seen -> seen.printed("soon_ms")),
                        GOAL),
                Row.of(
                        "Start and stop, 1.5 s after the last",
                        "%.2f ms",
                        later.median(seen -> seen.printed("late_ms")),
                        GOAL));
    }

    static List<Row> thousands(Lab lab) {
        Observation seen =
                Observation.of(lab.prepare(Jvm.of(Thousands.class, "5000")).limit(Duration.ofMinutes(3)));
        return List.of(
                Row.alone("5,000 threads: first start", "%.0f ms", seen.printed("start_ms"), "under 1,000"),
                Row.alone("5,000 threads: without a sample", "%.0f", seen.printed("unsampled"), "0"));
    }
}
