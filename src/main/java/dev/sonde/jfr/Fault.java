package dev.sonde.jfr;

import dev.sonde.store.Units;
import java.io.IOException;

/** Damage at one place in a file. What came before it is kept, and reading goes on with the next chunk. */
final class Fault extends IOException {
    private static final long serialVersionUID = 1;

    Fault(long position, String cause) {
        super("byte " + Units.count(position) + ": " + cause);
    }
}
