package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import workloads.Crowded;
import workloads.Requests;
import workloads.Split;

/** The truth and the cost of the portable sampler, at the default interval. The peer has none. */
final class PortableFigures implements Figure {
    private static final String SETTINGS = "cpu,engine=polling";
    private static final Duration INTERVAL = Duration.ofMillis(10);
    private static final int ROUNDS = 5;

    @Override
    public List<Row> measure(Lab lab) {
        Observation split = Observation.of(Profiler.SONDE, SETTINGS, INTERVAL, lab.workload(Split.class, 20))
                .workload();
        double[] slowdowns = new double[ROUNDS];
        Arrays.setAll(
                slowdowns,
                _ -> Observation.of(Profiler.SONDE, SETTINGS, INTERVAL, crowded(lab))
                                .printed("round_ns")
                        / Observation.of(crowded(lab)).printed("round_ns"));
        Arrays.sort(slowdowns);
        Observation requests = Observation.of(Profiler.SONDE, SETTINGS, INTERVAL, lab.workload(Requests.class, 20));
        double framed = requests.nanosUnder(Requests.class, "handle");
        double frameless = requests.nanos() * requests.share(frames -> frames.contains("[virtual thread]"));
        return List.of(
                Row.alone(
                        "Portable, Requests: virtual CPU under handle",
                        "%.1f%%",
                        100 * framed / (framed + frameless),
                        ""),
                Row.alone("Portable, Split: largest error of a share", "%.2f pt", SplitAccuracy.shareError(split), "5"),
                Row.alone("Portable: slowdown with 200 threads", "%+.1f%%", 100 * (slowdowns[ROUNDS / 2] - 1), "5%"));
    }

    private static Jvm crowded(Lab lab) {
        return lab.workload(Crowded.class, 3);
    }
}
