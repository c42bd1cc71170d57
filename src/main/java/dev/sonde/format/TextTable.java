package dev.sonde.format;

import dev.sonde.store.Dataset;
import dev.sonde.store.Echo;
import dev.sonde.store.MethodTotal;
import dev.sonde.store.Printable;
import dev.sonde.store.Units;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The table of methods: all of them for a {@code .txt} file, the hottest for a terminal. */
final class TextTable {
    static final String WARNING = "Warning: ";
    static final String NO_SAMPLES = "No samples were taken.";

    private static final Pattern HEADLINE = Pattern.compile("\\w+ profile: .*, sampled every .*\\D");
    private static final int SUMMARY_ROWS = 15;

    private TextTable() {}

    static String summary(Dataset data) {
        return String.join("\n", lines(data, SUMMARY_ROWS));
    }

    static String summary(Dataset data, Echo echo) {
        if (echo == Echo.NONE) {
            return summary(data);
        }
        List<MethodTotal> hot = MethodTotal.of(data).stream()
                .filter(method -> method.self() > 0)
                .toList();
        return echo.fit(() -> summary(data), SUMMARY_ROWS, rows -> brief(data, hot, rows));
    }

    static void write(List<Dataset> profiles, Writer out) throws IOException {
        for (int i = 0; i < profiles.size(); i++) {
            out.append(i == 0 ? "" : "\n\n");
            for (String line : lines(profiles.get(i), Integer.MAX_VALUE)) {
                out.append(line).append('\n');
            }
        }
    }

    /** Whether a line is the headline of a table. Only warnings stand before it. */
    static boolean isHeadline(String line) {
        return HEADLINE.matcher(line).matches();
    }

    static List<String> warnings(Dataset data) {
        return Captions.warnings(data).stream().map(WARNING::concat).toList();
    }

    private static List<String> lines(Dataset data, int rows) {
        List<String> lines = new ArrayList<>(warnings(data));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(Captions.title(data) + ": " + Captions.extent(data));
        lines.add("");
        boolean sites = Sites.suit(data);
        if (sites) {
            lines.addAll(new Sites(data).table(rows));
        }
        if (!sites || rows > SUMMARY_ROWS) {
            lines.addAll(sites ? List.of("") : List.of());
            lines.addAll(table(data, MethodTotal.of(data), rows));
        }
        lines.add("");
        lines.addAll(Captions.trust(data));
        return lines;
    }

    /** Only the methods with weight of their own, and only the first line of the trust. */
    private static List<String> brief(Dataset data, List<MethodTotal> hot, int rows) {
        List<String> lines = new ArrayList<>(List.of(gist(data, hot)));
        lines.addAll(warnings(data));
        lines.addAll(Listing.clipped(Sites.suit(data) ? new Sites(data).table(rows) : table(data, hot, rows)));
        lines.add(Captions.trust(data).getFirst());
        return lines;
    }

    private static String gist(Dataset data, List<MethodTotal> hot) {
        String start = Captions.title(data) + ": " + Units.weight(data.metric(), data.total()) + ", ";
        if (!warnings(data).isEmpty()) {
            return start + "with a warning";
        }
        if (hot.isEmpty()) {
            return start + "no samples";
        }
        String share = new Columns(data).share(hot.getFirst().self());
        return Echo.gist(start + share + " in ", Printable.of(hot.getFirst().name()));
    }

    private static List<String> table(Dataset data, List<MethodTotal> methods, int rows) {
        return methods.isEmpty() ? List.of(NO_SAMPLES) : new Columns(data).selfAndTotal("Method", methods, rows);
    }
}
