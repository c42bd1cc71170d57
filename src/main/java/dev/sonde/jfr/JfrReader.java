package dev.sonde.jfr;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

public final class JfrReader {
    private JfrReader() {}

    /** A profile for each metric in the file, of which there is at least one. */
    public static List<Dataset> read(Path file) throws IOException {
        throw new IOException("this format cannot be read yet");
    }
}
