package dev.sonde.codec.jfr;

import dev.sonde.model.Units;
import java.io.IOException;

/** Damage at one place in a file. What came before it is kept, and reading goes on with the next chunk. */
final class CorruptChunkException extends IOException {
    private static final long serialVersionUID = 1;

    CorruptChunkException(long position, String cause) {
        super("byte " + Units.count(position) + ": " + cause);
    }
}
