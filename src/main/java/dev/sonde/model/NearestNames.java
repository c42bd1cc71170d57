package dev.sonde.model;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Answers a pattern that matches nothing with the names that were likeliest meant. */
public final class NearestNames {
    private static final int OFFERED = 3;
    private static final int MAX_COMPARED = 200;

    private NearestNames() {}

    public static String noMatch(String pattern, ProfileData data) {
        String wanted = plain(pattern.replace("*", ""));
        Map<String, Integer> distances = new HashMap<>();
        for (Frame frame : data.frames()) {
            if (!Packages.isGenerated(frame.className())) {
                distances.computeIfAbsent(SourceNames.of(frame), name -> distance(wanted, plain(name)));
            }
        }
        List<String> nearest = distances.keySet().stream()
                .sorted(Comparator.<String>comparingInt(name -> distances.getOrDefault(name, 0))
                        .thenComparingInt(String::length)
                        .thenComparing(Comparator.naturalOrder()))
                .limit(OFFERED)
                .toList();
        return "No sampled method matches \"" + pattern + "\"."
                + (nearest.isEmpty()
                        ? ""
                        : nearest.stream().collect(Collectors.joining(", ", " The nearest are: ", ".")));
    }

    private static String plain(String name) {
        return name.substring(Math.max(0, name.length() - MAX_COMPARED))
                .toLowerCase(Locale.ROOT)
                .replace('/', '.');
    }

    /** The fewest edits that make the pattern a part of the name. A part before the name's end counts half an edit more. */
    private static int distance(String pattern, String name) {
        int[] above = new int[name.length() + 1];
        for (int i = 0; i < pattern.length(); i++) {
            int[] row = new int[above.length];
            row[0] = i + 1;
            for (int j = 0; j < name.length(); j++) {
                int replaced = above[j] + (pattern.charAt(i) == name.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replaced, Math.min(row[j], above[j + 1]) + 1);
            }
            above = row;
        }
        return Math.min(2 * above[name.length()], 2 * Arrays.stream(above).min().orElseThrow() + 1);
    }
}
