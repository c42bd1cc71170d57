package dev.sonde.core;

import dev.sonde.bindings.sonde_h;

/** A way to walk a stack in the signal handler. */
public enum Way {
    WALKER,
    ASGCT;

    int bit() {
        return this == WALKER ? sonde_h.SONDE_WALKER() : sonde_h.SONDE_ASGCT();
    }
}
