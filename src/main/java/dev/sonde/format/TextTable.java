package dev.sonde.format;

import dev.sonde.store.Dataset;
import dev.sonde.store.MethodTotal;
import dev.sonde.store.Units;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The table of methods: all of them for a {@code .txt} file, the hottest for a terminal. */
final class TextTable {
    static final String WARNING = "Warning: ";

    private static final Pattern HEADLINE = Pattern.compile("\\w+ profile: .*, sampled every .*\\D");
    private static final int SUMMARY_ROWS = 15;
    private static final String ROW = "%7s %7s %10s  %s";

    private TextTable() {}

    static String summary(Dataset data) {
        return String.join("\n", lines(data, SUMMARY_ROWS));
    }

    static void write(Dataset data, Writer out) throws IOException {
        for (String line : lines(data, Integer.MAX_VALUE)) {
            out.append(line).append('\n');
        }
    }

    /** Whether a line is the headline of a table. Only warnings stand before it. */
    static boolean isHeadline(String line) {
        return HEADLINE.matcher(line).matches();
    }

    private static List<String> lines(Dataset data, int rows) {
        List<String> lines = new ArrayList<>();
        Captions.warnings(data).forEach(warning -> lines.add(WARNING + warning));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(Captions.title(data) + ": " + Captions.extent(data));
        lines.add("");
        lines.addAll(table(MethodTotal.of(data), data.total(), rows));
        lines.add("");
        lines.addAll(Captions.trust(data));
        return lines;
    }

    private static List<String> table(List<MethodTotal> methods, long total, int rows) {
        if (methods.isEmpty()) {
            return List.of("No samples were taken.");
        }
        List<String> lines = new ArrayList<>();
        lines.add(ROW.formatted("Self", "Total", "Self time", "Method"));
        for (MethodTotal method : methods.subList(0, Math.min(rows, methods.size()))) {
            lines.add(ROW.formatted(
                    percent(method.self(), total),
                    percent(method.total(), total),
                    method.self() == 0 ? "-" : Units.time(method.self()),
                    Printable.of(method.name())));
        }
        if (methods.size() > rows) {
            List<MethodTotal> rest = methods.subList(rows, methods.size());
            long self = rest.stream().mapToLong(MethodTotal::self).sum();
            lines.add(ROW.formatted(
                    percent(self, total),
                    "",
                    self == 0 ? "-" : Units.time(self),
                    "(" + Units.count(rest.size()) + " more)"));
        }
        return lines;
    }

    private static String percent(long part, long total) {
        return Units.percent(total == 0 ? 0 : (double) part / total);
    }
}
