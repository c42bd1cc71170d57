package dev.sonde.report;

import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.io.OutputStream;

/** Compares two profiles of one metric. */
public final class Diffs {
    private Diffs() {}

    /**
     * The methods whose shares changed most.
     *
     * @throws IllegalArgumentException if the metrics differ, or a profile has no samples
     */
    public static Listing table(ProfileData before, ProfileData after) {
        return DiffTable.of(new Comparison(before, after));
    }

    /**
     * Writes the differential flame graph. Read as a profile, the page gives {@code after}.
     *
     * @throws IllegalArgumentException as {@link #table} does, before anything is written
     */
    public static void writePage(ProfileData before, ProfileData after, OutputStream out) throws IOException {
        FlameGraphPage.write(new Comparison(before, after), out);
    }
}
