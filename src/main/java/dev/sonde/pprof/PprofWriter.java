package dev.sonde.pprof;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

public final class PprofWriter {
    private PprofWriter() {}

    /** @param profiles of different metrics */
    public static void write(List<Dataset> profiles, OutputStream out) throws IOException {
        throw new IOException("this format cannot be written yet");
    }
}
