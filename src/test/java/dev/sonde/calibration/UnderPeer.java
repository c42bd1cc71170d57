package dev.sonde.calibration;

import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import one.profiler.AsyncProfiler;

/** Runs the program of a seed under async-profiler, which has one metric and no other recorder beside it. */
public final class UnderPeer {
    private UnderPeer() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Plan plan = Plan.of(Long.parseLong(arguments[0]));
        Metric metric = Metric.valueOf(arguments[1]);
        Program program = new Program(plan);
        long interval = plan.intervals().get(metric);
        String event = switch (metric) {
            case CPU, WALL -> "event=" + metric + ",interval=" + interval;
            case LOCK -> "lock=0";
            case ALLOC -> "alloc=" + interval;
            case LIVE -> "live,alloc=" + interval;
            default -> throw new IllegalArgumentException(metric.toString());
        };
        AsyncProfiler peer = AsyncProfiler.getInstance();
        peer.execute("start,threads," + event);
        program.run();
        System.gc();
        peer.execute("stop,collapsed,total,dot,threads,file=peer.collapsed");

        List<Phase> phases = program.phases(metric);
        Map<Phase, Double> found = new EnumMap<>(Phase.class);
        for (String line : Files.readAllLines(Path.of("peer.collapsed"))) {
            int space = line.lastIndexOf(' ');
            for (Phase phase : phases) {
                if ((line.substring(0, space) + ';').contains(phase.frame() + ';')
                        && (metric != Metric.CPU || line.contains(Program.PLATFORM_WORKER))) {
                    found.merge(phase, Double.parseDouble(line.substring(space + 1)), Double::sum);
                }
            }
        }
        double total = found.values().stream().mapToDouble(Double::doubleValue).sum();
        double truth = (double) program.truth(metric);
        for (Phase phase : phases.size() > 1 && total > 0 ? phases : List.<Phase>of()) {
            double right = (double) program.truth(metric, phase) / truth;
            double share = found.getOrDefault(phase, 0.0) / total;
            System.out.println(new Reading(plan.seed(), metric, phase.name(), right, share, 0, 0));
        }
        if (truth > 0) {
            System.out.println(new Reading(plan.seed(), metric, Reading.TOTAL, 1, total / truth, 0, 0));
        }
        Runtime.getRuntime().halt(0);
    }
}
