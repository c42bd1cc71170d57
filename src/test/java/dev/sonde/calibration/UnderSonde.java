package dev.sonde.calibration;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.model.Estimate;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Trust;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the program of a seed under a recorder of each metric at once, and prints its {@link Reading}s. Further arguments
 * name metrics whose profiles to show and save, or are {@code PORTABLE}.
 */
public final class UnderSonde {
    private static final List<String> SHORT_RECORDERS = List.of("cpu:3ms", "wall:3ms", "lock:3ms", "alloc:8k");

    private UnderSonde() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Plan plan = Plan.of(Long.parseLong(arguments[0]));
        Program program = new Program(plan);
        String engine = List.of(arguments).contains("PORTABLE") ? ",engine=portable" : "";
        if (plan.hasChurn()) {
            Program.repeat(() -> recordBriefly(engine));
        }
        Map<Metric, Recorder> recorders = new EnumMap<>(Metric.class);
        for (Metric metric : plan.intervals().keySet()) {
            if (!Calibration.COMMON.contains(metric)) {
                try {
                    recorders.put(metric, Sonde.start(settings(plan, metric, engine)));
                } catch (UnsupportedOperationException e) {
                    System.err.println("Left out: " + e.getMessage());
                }
                continue;
            }
            // Flight Recorder follows no objects under Shenandoah, and on some JDKs none under ZGC.
            if (metric != Metric.LIVE
                    || engine.isEmpty()
                    || !plan.collectorFlag(false).matches(".*(Z|Shenandoah)GC")) {
                recorders.put(metric, Sonde.start(settings(plan, metric, engine)));
            }
        }
        program.run();
        Map<Metric, Profile> profiles = new EnumMap<>(Metric.class);
        recorders.forEach((metric, recorder) -> profiles.put(metric, recorder.stop()));
        profiles.forEach((metric, profile) -> {
            compare(plan, program, profile);
            if (List.of(arguments).contains(metric.toString())) {
                profile.save(Path.of(metric + ".collapsed"));
                System.err.println(plan + "\n" + profile);
            }
        });
        Runtime.getRuntime().halt(0);
    }

    private static Settings settings(Plan plan, Metric metric, String engine) {
        Settings settings = Settings.parse(metric + engine + (plan.isTask() ? ",scope=task" : ""));
        long interval = plan.intervals().get(metric);
        if (metric == Metric.PAGE_FAULTS) {
            return settings.intervalEvents(interval);
        }
        return Units.isInBytes(metric)
                ? settings.intervalBytes(interval)
                : settings.interval(Duration.ofNanos(interval));
    }

    private static void recordBriefly(String engine) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Settings settings = Settings.parse(SHORT_RECORDERS.get(random.nextInt(SHORT_RECORDERS.size())) + engine);
        Sonde.profile(settings, () -> LockSupport.parkNanos(random.nextLong(30_000_000)));
        LockSupport.parkNanos(random.nextLong(30_000_000));
    }

    private static void compare(Plan plan, Program program, Profile whole) {
        Metric metric = whole.metric();
        List<Phase> phases = program.phases(metric);
        double truth = (double) program.truth(metric);
        if (truth == 0) {
            return;
        }
        Profile profile = whole.filter(sample -> isMeasured(metric, sample, phases));
        Trust trust = profile.trust();
        // A running virtual thread that gave no stack may have been in any phase.
        Profile withUnseen = whole.filter(sample -> isMeasured(metric, sample, phases)
                || (metric != Metric.CPU && sample.frames().getLast().name().equals("[virtual thread]")));
        double biased = 1 - (double) trust.exact() / (double) Math.max(1, trust.samples());
        for (Phase phase : phases.size() > 1 && trust.samples() > 0 ? phases : List.<Phase>of()) {
            double share = profile.share(phase.frame());
            double right = (double) program.truth(metric, phase) / truth;
            System.out.println(new Reading(
                    plan.seed(),
                    metric,
                    phase.name(),
                    right,
                    share,
                    withUnseen.trust().margin(share),
                    biased));
        }
        if (metric == Metric.WALL && profile.total() > 0) {
            double slow = (double) profile.slowerThan(Duration.ofNanos(Worker.SLOW_NANOS))
                            .total()
                    / (double) profile.total();
            System.out.println(new Reading(
                    plan.seed(),
                    metric,
                    Reading.SPANS,
                    program.shareOfSlowSpans(),
                    slow,
                    withUnseen.trust().margin(slow),
                    biased));
        }
        Profile owned = metric == Metric.LOCK ? profile.holders().focus("Program.hold*") : null;
        if (owned != null && owned.total() > 0 && phases.size() > 1) {
            double share = owned.share("Program.holdMonitor");
            double right = (double) program.truth(metric, Phase.MONITOR) / truth;
            System.out.println(new Reading(
                    plan.seed(),
                    metric,
                    Reading.HOLDERS,
                    right,
                    share,
                    owned.trust().margin(share),
                    biased));
        }
        // A loss belongs to no thread, so the workers may have had any part of it.
        ProfileData data = ProfileData.behind(trust);
        double lost = data.provenance().losses().values().stream()
                .mapToDouble(Long::doubleValue)
                .sum();
        double sampled = (double) profile.total();
        double total = Math.clamp(truth, sampled, (double) withUnseen.total() + lost);
        double doubtful = 1 - (1 - biased) * (1 - lost / Math.max(1, lost + (double) whole.total()));
        double margin = Estimate.ofTotal(data).margin();
        System.out.println(new Reading(plan.seed(), metric, Reading.TOTAL, 1, total / truth, margin / truth, doubtful));
    }

    private static boolean isMeasured(Metric metric, Sample sample, List<Phase> phases) {
        return (metric != Metric.CPU || sample.threadName().equals(Program.PLATFORM_WORKER))
                && sample.frames().stream().anyMatch(frame -> isIn(phases, frame.name()));
    }

    private static boolean isIn(List<Phase> phases, String frame) {
        return frame.startsWith(Worker.class.getName())
                && phases.stream().anyMatch(phase -> phase.frame().equals(frame));
    }
}
