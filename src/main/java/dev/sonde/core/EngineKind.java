package dev.sonde.core;

import dev.sonde.bindings.sonde_h;

/** A way to take a stack. */
public enum EngineKind {
    WALKER,
    ASGCT,
    /** Soon after the signal, through OpenJ9's extensions. */
    JVMTI,
    /** Not in the handler, and without the core. */
    PORTABLE,
    /** Only ever asked for: the same, by the JDK's public API alone. */
    POLLING;

    int bit() {
        return this == WALKER ? sonde_h.SONDE_WALKER() : this == ASGCT ? sonde_h.SONDE_ASGCT() : sonde_h.SONDE_JVMTI();
    }

    static EngineKind of(int bit) {
        return bit == ASGCT.bit() ? ASGCT : bit == JVMTI.bit() ? JVMTI : WALKER;
    }
}
