package dev.sonde.report;

import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The answer to a question about a profile: a headline, the profile's warnings, and a table of any length. */
public final class Listing {
    private static final int USUAL_ROWS = 20;
    private static final int MAX_ECHOED_ROW = 120;

    private final String headline;
    private final List<String> warnings;
    private final IntFunction<List<String>> table;
    private final int rows;

    Listing(String headline, List<String> warnings, IntFunction<List<String>> table, int rows) {
        this.headline = Printable.of(headline);
        this.warnings = warnings;
        this.table = table;
        this.rows = rows;
    }

    /** @param table gives the heading, at most so many rows, and a line for the rest */
    static Listing of(ProfileData data, String headline, IntFunction<List<String>> table) {
        return data.events().isEmpty()
                ? nothing(data, headline)
                : new Listing(headline, TextTable.warnings(data), table, USUAL_ROWS);
    }

    /** An answer without a table, which says why. */
    static Listing nothing(ProfileData data, String reason) {
        String headline = data.events().isEmpty() ? TextTable.NO_SAMPLES : reason;
        return new Listing(headline, TextTable.warnings(data), _ -> List.of(), USUAL_ROWS);
    }

    public Listing limit(int rows) {
        if (rows < 1) {
            throw new IllegalArgumentException("A table has at least one row, not " + rows + ".");
        }
        return new Listing(headline, warnings, table, rows);
    }

    public String text(JshellValueLimit limit) {
        // No more rows than these could fit.
        int echoed = Math.min(rows, 50);
        return limit.fit(
                () -> String.join("\n", lines(table.apply(rows))), echoed, n -> lines(clipped(table.apply(n))));
    }

    /** One long name must not take the room of all other rows. */
    static List<String> clipped(List<String> rows) {
        return rows.stream()
                .map(row -> JshellValueLimit.clipped(row, MAX_ECHOED_ROW))
                .toList();
    }

    private List<String> lines(List<String> table) {
        List<String> lines = new ArrayList<>(List.of(headline));
        lines.addAll(warnings);
        lines.addAll(table);
        return lines;
    }
}
