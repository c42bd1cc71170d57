package dev.sonde.symbols;

import java.io.IOException;

/** The bytes are missing or make no sense. Unlike a failure to open a file, it will not pass. */
final class DamagedException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedException(String what) {
        super(what);
    }
}
