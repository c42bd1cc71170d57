package dev.sonde.format;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.OutputStream;

/** Compares two profiles of one metric. */
public final class Diffs {
    private Diffs() {}

    /** The methods whose shares changed most, for a terminal. It ends without a line break. */
    public static String summary(Dataset before, Dataset after) {
        throw new IllegalArgumentException("Profiles cannot be compared yet.");
    }

    /** Writes the differential flame graph. */
    public static void writePage(Dataset before, Dataset after, OutputStream out) throws IOException {
        throw new IOException("profiles cannot be compared yet");
    }
}
