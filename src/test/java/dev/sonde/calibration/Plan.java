package dev.sonde.calibration;

import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A program, its JVM and its recorders, all drawn from a seed.
 *
 * @param isPeriodic whether each phase always has the same length
 * @param hasChurn whether short recorders of other intervals come and go
 * @param intervals in nanoseconds or bytes
 */
record Plan(
        long seed,
        int collector,
        int cores,
        boolean isPeriodic,
        boolean isTask,
        boolean hasChurn,
        int idleThreads,
        Map<Metric, Long> intervals,
        List<Role> roles) {
    private static final long MILLISECOND = 1_000_000;

    record Step(Phase phase, long nanos) {}

    record Role(boolean isVirtual, List<Step> steps) {}

    static Plan of(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Map<Metric, Long> intervals = new EnumMap<>(Metric.class);
        for (Metric metric : EnumSet.range(Metric.CPU, Metric.LOCK)) {
            boolean isBytes = metric == Metric.ALLOC || metric == Metric.LIVE;
            intervals.put(metric, isBytes ? (16L << 10) << random.nextInt(6) : pick(random, 1, 2, 5, 10) * MILLISECOND);
        }
        // Every other program takes native memory too.
        boolean isNative = seed % 2 == 0;
        if (isNative) {
            intervals.put(Metric.NATIVEMEM, intervals.get(Metric.ALLOC));
            intervals.put(Metric.NATIVELIVE, intervals.get(Metric.LIVE));
            intervals.put(Metric.PAGE_FAULTS, intervals.get(Metric.CPU) / MILLISECOND * 20);
        }
        List<Role> roles = new ArrayList<>();
        for (long left = pick(random, 1, 1, 2, 3, 4); left > 0; left--) {
            roles.add(role(random, isNative));
        }
        return new Plan(
                seed,
                random.nextInt(60),
                1 + random.nextInt(2),
                random.nextBoolean(),
                random.nextBoolean(),
                random.nextInt(3) == 0,
                (int) pick(random, 0, 0, 0, 100),
                intervals,
                roles);
    }

    /** Lengths are round numbers, so that a periodic program falls in step with any clock that lets it. */
    private static Role role(Random random, boolean isNative) {
        List<Phase> phases = new ArrayList<>(EnumSet.range(Phase.COMPUTE, Phase.COLLECT));
        Collections.shuffle(phases, random);
        List<Step> steps = new ArrayList<>();
        for (Phase phase : phases.subList(0, 3 + random.nextInt(3))) {
            steps.add(new Step(phase, pick(random, 1, 2, 4, 10, 20, 40) * MILLISECOND / 2));
        }
        if (isNative) {
            steps.addAll(List.of(new Step(Phase.BLOCKS, MILLISECOND), new Step(Phase.BUFFERS, MILLISECOND)));
        }
        return new Role(random.nextInt(5) < 2, steps);
    }

    private static long pick(Random random, long... choices) {
        return choices[random.nextInt(choices.length)];
    }

    String collectorFlag(boolean isOpenJ9) {
        List<String> all = isOpenJ9
                ? List.of("-Xgcpolicy:gencon", "-Xgcpolicy:optthruput", "-Xgcpolicy:optavgpause")
                : List.of(
                        "-XX:+UseSerialGC",
                        "-XX:+UseParallelGC",
                        "-XX:+UseG1GC",
                        "-XX:+UseZGC",
                        "-XX:+UseShenandoahGC");
        return all.get(collector % all.size());
    }
}
