package dev.sonde.pprof;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

public final class PprofReader {
    private PprofReader() {}

    /** Whether the first bytes of a file, without its gzip, are those of a profile rather than text. */
    public static boolean recognises(byte[] start) {
        return false;
    }

    /** A profile for each metric in the stream, of which there is at least one. Its gzip has been taken off. */
    public static List<Dataset> read(InputStream in) throws IOException {
        throw new IOException("this format cannot be read yet");
    }
}
