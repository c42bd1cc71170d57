package dev.sonde.io;

import java.io.IOException;
import java.io.OutputStream;

/** Something to write. */
public interface Content {
    void writeTo(OutputStream out) throws IOException;
}
