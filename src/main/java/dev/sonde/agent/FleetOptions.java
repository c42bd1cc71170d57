package dev.sonde.agent;

import dev.sonde.codec.otlp.Collector;
import dev.sonde.config.Quantities;
import dev.sonde.config.RecordingConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The agent's options for a program that runs for long.
 *
 * @param every zero for one profile of the whole run
 * @param keep how many periods' or windows' files stay
 * @param keepBytes how large they may be together
 * @param warnings what was wrong in the environment, and is ignored
 */
public record FleetOptions(
        Duration every, int keep, long keepBytes, @Nullable Collector collector, List<String> warnings) {
    static final String EVERY = "every";
    static final String KEEP = "keep";
    static final String KEEP_SIZE = "keepsize";
    static final String OTLP = "otlp";
    static final String SERVICE = "service";
    static final List<String> NAMES = List.of(EVERY, KEEP, KEEP_SIZE, OTLP, SERVICE);

    static final FleetOptions NONE = new FleetOptions(Duration.ZERO, 1440, 1L << 30, null, List.of());

    /** A file's name tells the time to the second. */
    private static final Duration SHORTEST = Duration.ofSeconds(1);

    private static final Duration LONGEST = Duration.ofDays(365);

    static FleetOptions parse(
            Map<String, String> given, @Nullable Path file, List<RecordingConfig> requests, boolean hasTriggers) {
        String address = given.get(OTLP);
        if (address == null && given.containsKey(SERVICE)) {
            throw new IllegalArgumentException(
                    "service= names the program to a collector. Add otlp=, or leave it out.");
        }
        String period = given.getOrDefault(EVERY, address == null ? null : "1m");
        String keep = given.get(KEEP);
        String size = given.get(KEEP_SIZE);
        if (hasTriggers) {
            return new FleetOptions(Duration.ZERO, count(keep), size(size), null, List.of());
        }
        if ((period == null || file == null) && (keep != null || size != null)) {
            throw new IllegalArgumentException(
                    "keep= and keepsize= bound the files of periods. Add both every= and file=, or leave them out.");
        }
        if (period == null) {
            return NONE;
        }
        if (file != null && !new FilePattern(file).hasTime()) {
            throw new IllegalArgumentException(
                    "Each period would overwrite " + file + ". Put %t in the file's name, as in app-%t.pb.gz.");
        }
        if (requests.stream().anyMatch(FleetOptions::hasWindow)) {
            throw new IllegalArgumentException("window= would drop a part of each period. Leave it out.");
        }
        List<String> warnings = new ArrayList<>();
        return new FleetOptions(
                period(period),
                count(keep),
                size(size),
                address == null
                        ? null
                        : Collector.of(
                                address, given.get(SERVICE), Collector.wellFormed(System.getenv(), warnings::add)),
                warnings);
    }

    boolean isPeriodic() {
        return !every.isZero();
    }

    private static boolean hasWindow(RecordingConfig request) {
        return request.window() != RecordingConfig.of(request.metric()).window();
    }

    private static Duration period(String text) {
        Duration every = Quantities.time("option every", text);
        if (every.compareTo(SHORTEST) < 0 || every.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    "every=" + text + " is refused. Give a period between 1s and a year, such as 1m.");
        }
        return every;
    }

    private static int count(@Nullable String text) {
        if (text == null) {
            return NONE.keep;
        }
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("keep=" + text
                    + " is refused. Give a number of periods, such as 60, or a size as in keepsize=500m.");
        }
        return Integer.parseInt(text);
    }

    private static long size(@Nullable String text) {
        if (text == null) {
            return NONE.keepBytes;
        }
        long bytes = Quantities.size("option keepsize", text);
        if (bytes <= 0) {
            throw new IllegalArgumentException("keepsize=" + text + " is refused. Give a size above 0, such as 500m.");
        }
        return bytes;
    }
}
