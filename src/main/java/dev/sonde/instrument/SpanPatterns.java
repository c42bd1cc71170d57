package dev.sonde.instrument;

import dev.sonde.model.Frame;
import dev.sonde.model.NamePattern;
import dev.sonde.sample.CallFrame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The value of {@code spans=}: patterns of methods, and perhaps the word {@code otel}. */
public final class SpanPatterns {
    static final String OTEL = "otel";

    private final Map<String, NamePattern> patterns = new LinkedHashMap<>();
    private final List<String> all = new ArrayList<>();

    /** @throws IllegalArgumentException if a pattern is empty */
    public SpanPatterns(String text) {
        for (String part : text.split("\\+", -1)) {
            String pattern = part.strip();
            if (pattern.isEmpty()) {
                throw new IllegalArgumentException("A pattern of spans= is empty. Name methods or otel, with + between"
                        + " them, as in spans=Checkout.pay+*Controller.get*.");
            }
            all.add(pattern);
            if (!pattern.equals(OTEL)) {
                patterns.put(pattern, new NamePattern(pattern));
            }
        }
    }

    List<String> all() {
        return all;
    }

    boolean hasOpenTelemetry() {
        return all.contains(OTEL);
    }

    boolean mayMatchIn(String className) {
        for (NamePattern pattern : patterns.values()) {
            if (pattern.mayMatchIn(className)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a pattern is aimed at this class, as {@code HashMap.get} is and {@code get} is not. */
    boolean names(String className) {
        for (NamePattern pattern : patterns.values()) {
            if (pattern.mayMatchIn("?")
                    ? !pattern.matches(frame("?", "?")) && pattern.matches(frame(className, "?"))
                    : pattern.mayMatchIn(className)) {
                return true;
            }
        }
        return false;
    }

    /** The patterns that match a method. A constructor or an initialiser is no part of its class here. */
    List<String> matching(String className, String method) {
        List<String> matching = new ArrayList<>();
        Frame frame = frame(className, method);
        for (Map.Entry<String, NamePattern> pattern : patterns.entrySet()) {
            if ((!method.startsWith("<") || pattern.getKey().contains("<"))
                    && pattern.getValue().matches(frame)) {
                matching.add(pattern.getKey());
            }
        }
        return matching;
    }

    private static Frame frame(String className, String method) {
        return Frame.method(className, method, "", Frame.NO_LINE, CallFrame.Kind.INTERPRETED);
    }
}
