package dev.sonde.report;

import dev.sonde.model.Holders;
import dev.sonde.model.Metrics;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.util.List;

/** The words that stand around a table or a graph. Each string is one printable line. */
final class Captions {
    private Captions() {}

    static List<String> warnings(ProfileData data) {
        return Printable.of(data.provenance().warnings());
    }

    static String title(ProfileData data) {
        return switch (data.metric()) {
            case CPU -> "CPU profile";
            case WALL -> "Wall profile";
            case ALLOC -> "Allocation profile";
            case LIVE -> "Live profile";
            case LOCK -> Holders.areShown(data) ? "Holders profile" : "Lock profile";
            case NATIVEMEM -> "Native memory profile";
            case NATIVELIVE -> "Live native memory profile";
            default -> "Counter profile";
        };
    }

    /** Such as {@code 9.98 s of CPU time in 10 s, sampled every 1 ms}. */
    static String extent(ProfileData data) {
        String span = data.duration().isZero()
                ? ""
                : " in " + Units.time(data.duration().toNanos());
        return total(data) + span + ", sampled every " + Units.weight(data.metric(), data.interval());
    }

    /** Such as {@code 9.98 s of CPU time}. */
    static String total(ProfileData data) {
        String what = switch (data.metric()) {
            case CPU -> "CPU time";
            case WALL -> "threads' time";
            case ALLOC -> "allocation";
            case LIVE -> "live objects";
            case LOCK -> "waiting for locks";
            case NATIVEMEM -> "native allocation";
            case NATIVELIVE -> "native memory not freed";
            default -> data.metric().toString();
        };
        return Units.weight(data.metric(), data.total()) + (Metrics.isCounter(data.metric()) ? " " : " of ") + what;
    }

    /** The trust text without the warnings, which a reader has seen by then. */
    static List<String> trust(ProfileData data) {
        ProfileData unwarned = data.with(data.provenance().withWarnings(List.of()));
        return List.of(unwarned.trustText().split("\n", -1));
    }
}
