package dev.sonde.benchmark;

import java.time.Duration;
import java.util.List;
import workloads.Churned;
import workloads.Requests;
import workloads.Sleepers;

/** What is seen of virtual threads: the callers of their computing, and their waiting. */
final class VirtualStacks implements Figure {
    private static final double SECONDS = 5;
    private static final int THREADS = 100;

    @Override
    public List<Row> measure(Lab lab) {
        var cpu = lab.inTurns(
                1,
                profiler -> Observation.of(
                        profiler,
                        Lab.INTERVAL,
                        lab.workload(Churned.class, SECONDS).flags("-Xmx128m")));
        var wall = lab.inTurns(
                1,
                profiler ->
                        Observation.of(profiler, "wall", Duration.ofMillis(10), lab.workload(Requests.class, SECONDS)));
        double truth = THREADS * lab.seconds(SECONDS) * 1e9;
        return List.of(
                Row.of(
                        "Requests, with garbage: compute under handle",
                        "%.2f%%",
                        cpu.median(this::connected),
                        "at least 99%"),
                Row.of(
                        "Requests, wall: total against threads x seconds",
                        "%+.1f%%",
                        wall.median(seen -> 100 * (seen.nanos() / truth - 1)),
                        "within 5%"),
                Row.of(
                        "Requests, wall: in waitForReply",
                        "%.2f%%",
                        wall.median(seen -> 100 * seen.nanosUnder(Requests.class, "waitForReply") / seen.nanos()),
                        "at least 90%"));
    }

    static List<Row> sleepers(Lab lab) {
        Observation many = Observation.of(lab.workload(Sleepers.class, 10, "100000"));
        return List.of(
                Row.alone("100,000 sleepers, wall: total", "%+.1f%%", many.printed("total_error"), "within 5%"),
                Row.alone("100,000 sleepers, wall: share of one core", "%.1f%%", many.printed("core"), "under 5%"),
                Row.alone("100,000 sleepers, wall: CPU in the first 2 s", "%.0f ms", many.printed("first_ms"), ""));
    }

    private double connected(Observation seen) {
        String compute = Requests.class.getName() + ".compute";
        String handle = Requests.class.getName() + ".handle";
        return 100
                * seen.share(frames -> frames.contains(compute) && frames.contains(handle))
                / seen.share(frames -> frames.contains(compute));
    }
}
