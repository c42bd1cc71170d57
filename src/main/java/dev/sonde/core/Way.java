package dev.sonde.core;

import dev.sonde.bindings.sonde_h;

/** A way to take a stack. */
public enum Way {
    WALKER,
    ASGCT,
    /** Not in the handler, and without the core. */
    PORTABLE;

    int bit() {
        return this == WALKER ? sonde_h.SONDE_WALKER() : sonde_h.SONDE_ASGCT();
    }
}
