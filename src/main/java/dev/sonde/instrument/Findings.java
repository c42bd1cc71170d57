package dev.sonde.instrument;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What became of the patterns of one {@code spans=}, in bounded memory. */
final class Findings {
    private static final int MAX_NAMED = 10;
    private static final int MAX_REASONS = 20;
    private static final int MAX_CLASSES = 1 << 16;

    private final Set<String> matched = new HashSet<>();
    private final Set<String> changed = new HashSet<>();
    private final Map<String, Set<String>> leftByReason = new TreeMap<>();

    synchronized void matched(List<String> patterns) {
        matched.addAll(patterns);
    }

    synchronized void left(String name, String reason) {
        if (leftByReason.size() < MAX_REASONS || leftByReason.containsKey(reason)) {
            Set<String> names = leftByReason.computeIfAbsent(reason, _ -> new TreeSet<>());
            if (names.size() <= MAX_NAMED) {
                names.add(name);
            }
        }
    }

    /** Notes a class that is to be restored later. False if there is no room, and it must stay as it is. */
    synchronized boolean mayChange(String className) {
        if (changed.size() < MAX_CLASSES) {
            changed.add(className);
        }
        return changed.contains(className);
    }

    synchronized boolean hasChanged(String className) {
        return changed.contains(className);
    }

    synchronized List<String> warnings(SpanPatterns patterns) {
        List<String> warnings = new ArrayList<>();
        for (String pattern : patterns.all()) {
            if (!matched.contains(pattern)) {
                warnings.add(
                        pattern.equals(SpanPatterns.OTEL)
                                ? "spans=otel found no span of OpenTelemetry's SDK or Java agent."
                                : "spans=" + pattern + " matched no method of a class that the program has loaded.");
            }
        }
        leftByReason.forEach((reason, names) -> warnings.add("spans= cannot time "
                + String.join(", ", names.stream().limit(MAX_NAMED).toList())
                + (names.size() > MAX_NAMED ? " and more" : "") + ": " + reason + '.'));
        return warnings;
    }
}
