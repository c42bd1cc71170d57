package dev.sonde.store;

import dev.sonde.core.Allocations;

/** A weak reference to a sampled object or block of native memory, which any number of recordings may hold. */
public final class WeakHandle {
    private long reference;
    private int holders = 1;

    /** @param reference 0 for none */
    public WeakHandle(long reference) {
        this.reference = reference;
    }

    boolean isAlive() {
        return reference != 0 && Allocations.isAlive(reference);
    }

    void hold() {
        holders++;
    }

    public void release() {
        if (--holders == 0 && reference != 0) {
            Allocations.forget(reference);
            reference = 0;
        }
    }
}
