package dev.sonde.engine;

import dev.sonde.core.Way;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The grammar of settings text: a metric, perhaps with {@code :interval}, and then options. */
final class RequestParser {
    private enum Clock {
        AUTO,
        TIMER
    }

    private enum Answer {
        TRUE,
        FALSE
    }

    private static final String[] UNITS = {"h", "m", "s", "ms", "us", "ns"};
    private static final long[] UNIT_NANOS = {3_600_000_000_000L, 60_000_000_000L, 1_000_000_000, 1_000_000, 1_000, 1};

    private RequestParser() {}

    static Request parse(String text, List<String> otherOptions) {
        List<String> parts = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            if (!part.isBlank()) {
                parts.add(part.strip());
            }
        }
        Request request = Request.of(Metric.CPU);
        if (!parts.isEmpty() && !parts.getFirst().contains("=") && !Request.OPTIONS.contains(parts.getFirst())) {
            String[] metric = parts.removeFirst().split(":", 2);
            request = Request.of(choice("metric", metric[0], Metric.values()));
            if (metric.length == 2) {
                parts.addFirst("interval=".concat(metric[1]));
            }
        }
        Set<String> seen = new HashSet<>();
        for (String part : parts) {
            String[] option = part.split("=", 2);
            String name = option[0].strip().toLowerCase(Locale.ROOT);
            if (!seen.add(name)) {
                throw new IllegalArgumentException("The setting '" + name + "' is given twice. Keep one.");
            }
            request = apply(request, name, option.length == 2 ? option[1].strip() : "", otherOptions);
        }
        return request;
    }

    private static Request apply(Request request, String name, String value, List<String> otherOptions) {
        return switch (name) {
            case "interval" -> request.withInterval(time(name, value));
            case "window" -> request.withWindow(time(name, value));
            case "depth" -> request.withDepth(depth(value));
            case "scope" -> request.withScope(choice(name, value, Request.Scope.values()));
            case "engine" -> request.withWay(choice(name, value, Way.values()));
            case "clock" -> request.withTimersOnly(choice(name, value, Clock.values()) == Clock.TIMER);
            case "recompile" ->
                request.withRecompile(value.isEmpty() || choice(name, value, Answer.values()) == Answer.TRUE);
            default -> {
                List<String> known = new ArrayList<>(Request.OPTIONS);
                known.addAll(otherOptions);
                throw unknown("setting", name, known);
            }
        };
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

    private static IllegalArgumentException unknown(String what, String value, List<String> choices) {
        return new IllegalArgumentException(
                "Unknown " + what + " '" + value + "'. Choose from: " + String.join(", ", choices) + ".");
    }

    private static int depth(String value) {
        try {
            return Integer.parseInt(value);
        } catch (NumberFormatException e) {
            throw Request.impossibleDepth("'" + value + "'");
        }
    }

    private static Duration time(String name, String value) {
        int digits = 0;
        while (digits < value.length() && "-.0123456789".indexOf(value.charAt(digits)) >= 0) {
            digits++;
        }
        String unit = value.substring(digits)
                .strip()
                .toLowerCase(Locale.ROOT)
                .replace('µ', 'u')
                .replace('μ', 'u');
        int index = List.of(UNITS).indexOf(unit);
        if (index < 0) {
            throw notATime(name, value);
        }
        try {
            return Duration.ofNanos(Math.round(Double.parseDouble(value.substring(0, digits)) * UNIT_NANOS[index]));
        } catch (NumberFormatException e) {
            throw notATime(name, value);
        }
    }

    private static IllegalArgumentException notATime(String name, String value) {
        return new IllegalArgumentException("The " + name + " '" + value
                + "' is not a time. Give a number and a unit (ns, us, ms, s, m or h), such as 10ms.");
    }

    /** A time in the largest unit that loses nothing. */
    static String exactTime(long nanos) {
        int unit = 0;
        while (nanos % UNIT_NANOS[unit] != 0) {
            unit++;
        }
        return nanos / UNIT_NANOS[unit] + UNITS[unit];
    }
}
