package dev.sonde.engine;

import dev.sonde.core.Allocations;

/** A weak reference of the VM's to a sampled object, which any number of recordings may hold. */
final class Tracked {
    private long reference;
    private int holders = 1;

    /** @param reference 0 for none */
    Tracked(long reference) {
        this.reference = reference;
    }

    boolean isAlive() {
        return reference != 0 && Allocations.isAlive(reference);
    }

    void hold() {
        holders++;
    }

    void release() {
        if (--holders == 0 && reference != 0) {
            Allocations.forget(reference);
            reference = 0;
        }
    }
}
