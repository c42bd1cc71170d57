package dev.sonde.source.portable;

import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the reader of a profile how the portable sampler took it, and what that costs in truth. */
final class PortableNotes {
    private PortableNotes() {}

    /** @param obstacle null, or why only the JDK's public API was used */
    static List<String> of(RecordingConfig config, @Nullable String obstacle, boolean isRecorded) {
        String every = "Clock: every " + Units.weight(config.metric(), config.interval());
        return switch (config.metric()) {
            case CPU -> List.of(every + ", weighted by each platform thread's CPU clock.", cpu(obstacle, isRecorded));
            case WALL, LOCK ->
                obstacle == null
                        ? List.of(every + ", for all threads, or a weighted few of many.")
                        : List.of(
                                every
                                        + ", for platform threads, and for virtual threads that have used a label or a task.",
                                "Other virtual threads are missing, because " + obstacle + '.');
            case LIVE ->
                List.of(
                        "Clock: Flight Recorder's old object samples, at any interval. They share what the heap has grown"
                                + " by, between full collections at the start and at the end.");
            case ALLOC ->
                List.of("Clock: Flight Recorder's allocation samples, up to 2,000 a second, at any interval.");
            default -> List.of();
        };
    }

    private static String cpu(@Nullable String obstacle, boolean isRecorded) {
        if (obstacle == null && isRecorded) {
            return "Stacks are Flight Recorder's where it has some, and are otherwise polled at safepoints. It knows the"
                    + " inlined methods of the code that was compiled after Sonde's first start.";
        }
        return "Stacks are polled at safepoints, where an inlined method's time goes to its caller, because "
                + (obstacle != null ? obstacle : "Flight Recorder has not started yet, or cannot") + '.';
    }

    static String onVirtualThreads(Metric metric, boolean isRecorded) {
        return "Virtual threads' " + (metric == Metric.CPU ? "frames" : "waits for monitors")
                + " come from Flight Recorder, "
                + (isRecorded ? "from the moment when it had started." : "which has not started yet, or cannot.");
    }
}
