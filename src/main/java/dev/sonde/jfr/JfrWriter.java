package dev.sonde.jfr;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

public final class JfrWriter {
    private JfrWriter() {}

    /** @param profiles of different metrics */
    public static void write(List<Dataset> profiles, OutputStream out) throws IOException {
        throw new IOException("this format cannot be written yet");
    }
}
