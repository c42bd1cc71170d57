package dev.sonde.report;

import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.MethodTotal;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The table of methods: all of them for a {@code .txt} file, the hottest for a terminal. */
public final class TextTable {
    public static final String WARNING = "Warning: ";
    static final String NO_SAMPLES = "No samples were taken.";

    private static final Pattern HEADLINE = Pattern.compile("\\w+ profile: .*, sampled every .*\\D");
    private static final int SUMMARY_ROWS = 15;

    private TextTable() {}

    public static String summary(ProfileData data) {
        return String.join("\n", lines(data, SUMMARY_ROWS));
    }

    public static String summary(ProfileData data, JshellValueLimit limit) {
        if (limit == JshellValueLimit.NONE) {
            return summary(data);
        }
        List<MethodTotal> hot = MethodTotal.of(data).stream()
                .filter(method -> method.self() > 0)
                .toList();
        return limit.fit(() -> summary(data), SUMMARY_ROWS, rows -> brief(data, hot, rows));
    }

    public static void write(List<ProfileData> profiles, Writer out) throws IOException {
        for (int i = 0; i < profiles.size(); i++) {
            out.append(i == 0 ? "" : "\n\n");
            for (String line : lines(profiles.get(i), Integer.MAX_VALUE)) {
                out.append(line).append('\n');
            }
        }
    }

    /** Whether a line is the headline of a table. Only warnings stand before it. */
    public static boolean isHeadline(String line) {
        return HEADLINE.matcher(line).matches();
    }

    static List<String> warnings(ProfileData data) {
        return Captions.warnings(data).stream().map(WARNING::concat).toList();
    }

    private static List<String> lines(ProfileData data, int rows) {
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
    private static List<String> brief(ProfileData data, List<MethodTotal> hot, int rows) {
        List<String> lines = new ArrayList<>(List.of(gist(data, hot)));
        lines.addAll(warnings(data));
        lines.addAll(Listing.clipped(Sites.suit(data) ? new Sites(data).table(rows) : table(data, hot, rows)));
        lines.add(Captions.trust(data).getFirst());
        return lines;
    }

    private static String gist(ProfileData data, List<MethodTotal> hot) {
        String start = Captions.title(data) + ": " + Units.weight(data.metric(), data.total()) + ", ";
        if (!warnings(data).isEmpty()) {
            return start + "with a warning";
        }
        if (hot.isEmpty()) {
            return start + "no samples";
        }
        String share = new Columns(data).share(hot.getFirst().self());
        return JshellValueLimit.gist(
                start + share + " in ", Printable.of(hot.getFirst().name()));
    }

    private static List<String> table(ProfileData data, List<MethodTotal> methods, int rows) {
        return methods.isEmpty() ? List.of(NO_SAMPLES) : new Columns(data).selfAndTotal("Method", methods, rows);
    }
}
