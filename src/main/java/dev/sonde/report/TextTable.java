package dev.sonde.report;

import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.MethodTotal;
import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The tables of a {@code .txt} file: all own methods, and then all methods. */
public final class TextTable {
    public static final String WARNING = "Warning: ";
    static final String NO_SAMPLES = "No samples were taken.";

    private static final Pattern HEADLINE = Pattern.compile("\\w+ profile: .*, sampled every .*\\D");
    private static final int WIDTH = 1000;

    private TextTable() {}

    public static void write(List<ProfileData> profiles, Writer out) throws IOException {
        for (int i = 0; i < profiles.size(); i++) {
            out.append(i == 0 ? "" : "\n\n");
            for (String line : lines(profiles.get(i))) {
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

    private static List<String> lines(ProfileData data) {
        List<String> lines = new ArrayList<>(warnings(data));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        Summary summary = new Summary(data);
        lines.add(Captions.title(data) + ": " + Captions.extent(data));
        lines.addAll(summary.overview());
        for (List<String> part : List.of(
                summary.ownTable(Integer.MAX_VALUE, WIDTH),
                Sites.suit(data) ? new Sites(data).table(Integer.MAX_VALUE) : List.<String>of(),
                data.provenance().spans().isEmpty()
                        ? List.<String>of()
                        : SpanTables.durations(data)
                                .text(JshellValueLimit.NONE)
                                .lines()
                                .toList(),
                methods(data, MethodTotal.of(data), Integer.MAX_VALUE),
                Captions.trust(data))) {
            lines.addAll(part.isEmpty() ? List.of() : List.of(""));
            lines.addAll(part);
        }
        return lines;
    }

    static List<String> methods(ProfileData data, List<MethodTotal> methods, int rows) {
        return methods.isEmpty() ? List.of(NO_SAMPLES) : new Columns(data).selfAndTotal("Method", methods, rows);
    }
}
