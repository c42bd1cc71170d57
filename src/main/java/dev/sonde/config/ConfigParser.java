package dev.sonde.config;

import dev.sonde.core.EngineKind;
import dev.sonde.model.Metrics;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The grammar of settings text: metrics, each perhaps with {@code :interval}, and options that hold for all. */
final class ConfigParser {
    private enum Clock {
        AUTO,
        TIMER
    }

    private enum Answer {
        TRUE,
        FALSE
    }

    private static final String INTERVAL = "interval";

    private ConfigParser() {}

    static List<RecordingConfig> parse(String text, List<String> otherOptions) {
        Map<Metric, String[]> metrics = new LinkedHashMap<>();
        Map<String, String> options = new LinkedHashMap<>();
        for (String part : text.split(",", -1)) {
            String[] option = part.split("=", 2);
            String name = option[0].strip().toLowerCase(Locale.ROOT);
            String[] metric = name.split(":", 2);
            boolean first = metrics.isEmpty() && options.isEmpty();
            if (part.isBlank()) {
                continue;
            }
            boolean namesMetric = option.length == 1
                    && !RecordingConfig.OPTIONS.contains(name)
                    && (first || MetricNames.isKnown(metric[0]));
            if (namesMetric
                    ? metrics.put(MetricNames.parse(metric[0]), metric) != null
                    : options.put(name, option.length == 2 ? option[1].strip() : "") != null) {
                throw twice(metric[0]);
            }
        }
        if (metrics.isEmpty()) {
            metrics.put(Metric.CPU, new String[1]);
        }
        String shared = options.remove(INTERVAL);
        List<RecordingConfig> requests = withIntervals(metrics, shared);
        for (Map.Entry<String, String> option : options.entrySet()) {
            for (int i = 0; i < requests.size(); i++) {
                requests.set(i, apply(requests.get(i), option.getKey(), option.getValue(), otherOptions));
            }
        }
        return requests;
    }

    private static IllegalArgumentException twice(String name) {
        return new IllegalArgumentException("The setting '" + name + "' is given twice. Keep one.");
    }

    /** The option {@code interval} serves each metric that has none of its own and that its unit fits. */
    private static List<RecordingConfig> withIntervals(Map<Metric, String[]> metrics, @Nullable String shared) {
        List<RecordingConfig> requests = new ArrayList<>();
        IllegalArgumentException misfit = null;
        boolean used = shared == null;
        for (Map.Entry<Metric, String[]> metric : metrics.entrySet()) {
            RecordingConfig request = RecordingConfig.of(metric.getKey());
            if (metric.getValue().length == 2) {
                request = interval(request, metric.getValue()[1].strip());
            } else if (shared != null) {
                try {
                    request = interval(request, shared);
                    used = true;
                } catch (IllegalArgumentException e) {
                    misfit = misfit == null ? e : misfit;
                }
            }
            requests.add(request);
        }
        if (!used) {
            throw misfit == null ? twice(INTERVAL) : misfit;
        }
        return requests;
    }

    private static RecordingConfig apply(
            RecordingConfig request, String name, String value, List<String> otherOptions) {
        return switch (name) {
            case "window" -> request.withWindow(Quantities.time(name, value));
            case "app" -> request.withApp(value);
            case "depth" -> request.withDepth(depth(value));
            case "scope" -> request.withScope(choice(name, value, RecordingConfig.Scope.values()));
            case "engine" -> request.withEngine(choice(name, value, EngineKind.values()));
            case "clock" -> request.withTimersOnly(choice(name, value, Clock.values()) == Clock.TIMER);
            case "recompile" ->
                request.withRecompile(value.isEmpty() || choice(name, value, Answer.values()) == Answer.TRUE);
            default -> {
                List<String> known = new ArrayList<>(RecordingConfig.OPTIONS);
                known.addAll(otherOptions);
                throw unknown("setting", name, known);
            }
        };
    }

    private static RecordingConfig interval(RecordingConfig request, String value) {
        if (Metrics.isCounter(request.metric())) {
            return request.withIntervalEvents(Quantities.count("interval of " + request.metric(), value));
        }
        return request.isInBytes()
                ? request.withIntervalBytes(Quantities.size("interval of " + request.metric(), value))
                : request.withInterval(Quantities.time("interval of " + request.metric(), value));
    }

    private static <E extends Enum<E>> E choice(String what, String value, E[] choices) {
        List<String> names = new ArrayList<>();
        for (E choice : choices) {
            if (choice.toString().equalsIgnoreCase(value.strip())) {
                return choice;
            }
            names.add(choice.toString().toLowerCase(Locale.ROOT));
        }
        throw unknown(what, value, names);
    }

    static IllegalArgumentException unknown(String what, String value, List<String> choices) {
        return new IllegalArgumentException(
                "Unknown " + what + " '" + value + "'. Choose from: " + String.join(", ", choices) + ".");
    }

    private static int depth(String value) {
        try {
            return Integer.parseInt(value);
        } catch (NumberFormatException e) {
            throw RecordingConfig.impossibleDepth("'" + value + "'");
        }
    }
}
