package dev.sonde.agent;

import dev.sonde.config.Quantities;
import dev.sonde.config.RecordingConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When the agent saves its window.
 *
 * @param span the duration that a span must pass, or zero
 * @param cpu the share of all processors that the process must pass, or 0
 * @param cooldown the least time between two saves
 */
public record Triggers(Duration span, double cpu, Duration cooldown, Duration window) {
    static final String WHEN_SPAN = "when-span";
    static final String WHEN_CPU = "when-cpu";
    static final String COOLDOWN = "cooldown";

    /** A file's name tells the time to the second. */
    private static final Duration SHORTEST = Duration.ofSeconds(1);

    private static final Duration LONGEST = Duration.ofDays(365);

    static Triggers parse(Map<String, String> given, @Nullable Path file, List<RecordingConfig> requests) {
        String span = given.get(WHEN_SPAN);
        String cpu = given.get(WHEN_CPU);
        if (span == null && cpu == null) {
            throw new IllegalArgumentException(
                    "cooldown= is the least time between saves. Add when-span= or when-cpu=, or leave it out.");
        }
        String trigger = (span == null ? WHEN_CPU : WHEN_SPAN) + '=';
        if (given.containsKey(FleetOptions.EVERY) || given.containsKey(FleetOptions.OTLP)) {
            throw new IllegalArgumentException(
                    trigger + " saves a window, but every= and otlp= deliver all periods. Choose one way.");
        }
        if (!requests.getFirst().hasWindow()) {
            throw new IllegalArgumentException(trigger + " saves the last stretch. Say how long, as in window=30s.");
        }
        if (file == null || !new FilePattern(file).hasTime()) {
            throw new IllegalArgumentException(
                    trigger + " needs a file for each save. Put %t in its name, as in file=slow-%t.html.");
        }
        Duration window = Duration.ofNanos(requests.getFirst().window());
        String cooldown = given.get(COOLDOWN);
        Duration byDefault = window.compareTo(SHORTEST) < 0 ? SHORTEST : window;
        return new Triggers(
                span == null ? Duration.ZERO : time(WHEN_SPAN, span, Duration.ofNanos(1), "above 0"),
                cpu == null ? 0 : share(cpu),
                cooldown == null ? byDefault : time(COOLDOWN, cooldown, SHORTEST, "of 1s or more"),
                window);
    }

    private static Duration time(String name, String text, Duration least, String bound) {
        Duration time = Quantities.time("option " + name, text);
        if (time.compareTo(least) < 0 || time.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    name + '=' + text + " is refused. Give a time " + bound + ", and at most a year.");
        }
        return time;
    }

    private static double share(String text) {
        double percent = text.matches("\\d{1,3}(\\.\\d+)?%") ? Double.parseDouble(text.replace("%", "")) : 0;
        if (percent <= 0 || percent >= 100) {
            throw new IllegalArgumentException("when-cpu=" + text
                    + " is refused. Give a share of all processors between 0% and 100%, such as 80%.");
        }
        return percent / 100;
    }
}
