package dev.sonde.agent;

import dev.sonde.config.Quantities;
import dev.sonde.config.RecordingConfig;
import dev.sonde.instrument.SpanPatterns;
import dev.sonde.sample.Metric;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The text after {@code -javaagent:sonde.jar=}: what to record, and where the profile goes. */
public record AgentOptions(
        List<RecordingConfig> requests,
        ProfileOutput output,
        FleetOptions fleet,
        @Nullable String spans,
        @Nullable Triggers triggers,
        Duration delay,
        @Nullable Duration duration) {
    public static final String FILE = "file";
    public static final String THREADS = "threads";
    public static final String SUMMARY = "summary";
    public static final String SPANS = "spans";
    private static final String DELAY = "delay";
    private static final String DURATION = "duration";

    /**
     * Reads the options.
     *
     * @throws IllegalArgumentException with the cause and the valid choices
     */
    public static AgentOptions parse(String text) {
        List<String> settings = new ArrayList<>();
        Map<String, String> named = new HashMap<>();
        List<String> view = new ArrayList<>();
        Path file = null;
        boolean threads = false;
        boolean summary = false;
        for (String item : split(text)) {
            switch (name(item)) {
                case FILE -> {
                    if (file != null) {
                        throw new IllegalArgumentException("The file is given twice. Give it once.");
                    }
                    file = file(value(item));
                }
                case THREADS -> threads = flag(item);
                case SUMMARY -> summary = flag(item);
                case FleetOptions.EVERY,
                        FleetOptions.KEEP,
                        FleetOptions.KEEP_SIZE,
                        FleetOptions.OTLP,
                        FleetOptions.SERVICE,
                        SPANS,
                        DELAY,
                        DURATION,
                        Triggers.WHEN_SPAN,
                        Triggers.WHEN_CPU,
                        Triggers.COOLDOWN -> {
                    if (named.put(name(item), value(item).strip()) != null) {
                        throw new IllegalArgumentException(
                                "The option " + name(item) + " is given twice. Give it once.");
                    }
                }
                default -> (View.NAMES.contains(name(item)) ? view : settings).add(item);
            }
        }
        List<String> own = new ArrayList<>(List.of(FILE, THREADS, SUMMARY, SPANS, DELAY, DURATION));
        own.addAll(FleetOptions.NAMES);
        List<String> ofTriggers = List.of(Triggers.WHEN_SPAN, Triggers.WHEN_CPU, Triggers.COOLDOWN);
        own.addAll(ofTriggers);
        own.addAll(View.NAMES);
        List<RecordingConfig> requests = RecordingConfig.parseSeveral(String.join(",", settings), own);
        if (requests.getFirst().scope() == RecordingConfig.Scope.TASK) {
            throw new IllegalArgumentException("scope=task is refused, since the agent covers the whole JVM. "
                    + "Leave it out, or call Sonde.profile around the task.");
        }
        String spans = named.get(SPANS);
        if (spans != null) {
            var _ = new SpanPatterns(spans);
        }
        Triggers triggers =
                Collections.disjoint(named.keySet(), ofTriggers) ? null : Triggers.parse(named, file, requests);
        FleetOptions fleet = FleetOptions.parse(named, file, requests, triggers != null);
        boolean nowhereElse = file == null && fleet.collector() == null;
        return new AgentOptions(
                requests,
                new ProfileOutput(file, threads, summary || nowhereElse, new View(view)),
                fleet,
                spans,
                triggers,
                named.containsKey(DELAY) ? time(DELAY, named.get(DELAY), false) : Duration.ZERO,
                named.containsKey(DURATION) ? time(DURATION, named.get(DURATION), true) : null);
    }

    private static Duration time(String name, String value, boolean mustPass) {
        Duration time = Quantities.time(name, value);
        if (time.isNegative() || (mustPass && time.isZero())) {
            throw new IllegalArgumentException(
                    "A " + name + " of " + value + " is not possible. Give one such as 30s.");
        }
        return time;
    }

    /** The same text with another file. */
    public static String withFile(String text, Path file) {
        List<String> items = new ArrayList<>();
        for (String item : split(text)) {
            items.add(name(item).equals(FILE) ? option(FILE, file.toString()) : item.replace(",", ",,"));
        }
        return String.join(",", items);
    }

    public List<Metric> metrics() {
        List<Metric> metrics = new ArrayList<>();
        for (RecordingConfig request : requests) {
            metrics.add(request.metric());
        }
        return metrics;
    }

    /** One option, written so that {@link #parse} gives its value back whole. */
    public static String option(String name, String value) {
        return name + '=' + value.replace(",", ",,");
    }

    /** Splits at single commas. A doubled one stands for a comma in a value. */
    private static List<String> split(String text) {
        List<String> items = new ArrayList<>();
        StringBuilder item = new StringBuilder();
        for (int i = 0; i <= text.length(); i++) {
            if (text.startsWith(",,", i) && item.indexOf("=") >= 0) {
                item.append(text.charAt(i++));
            } else if (i < text.length() && text.charAt(i) != ',') {
                item.append(text.charAt(i));
            } else if (!item.isEmpty()) {
                items.add(item.toString());
                item.setLength(0);
            }
        }
        return items;
    }

    static String name(String item) {
        int equals = item.indexOf('=');
        return (equals < 0 ? item : item.substring(0, equals)).strip();
    }

    static String value(String item) {
        int equals = item.indexOf('=');
        return equals < 0 ? "" : item.substring(equals + 1);
    }

    private static Path file(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("The file needs a name, such as out.html.");
        }
        return Path.of(name);
    }

    private static boolean flag(String item) {
        if (item.contains("=")) {
            throw new IllegalArgumentException("The option " + name(item) + " takes no value. Give its name alone.");
        }
        return true;
    }
}
