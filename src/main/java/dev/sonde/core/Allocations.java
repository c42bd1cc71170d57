package dev.sonde.core;

import dev.sonde.bindings.sonde_h;

/** The core's functions for sampled objects. {@code sonde.h} describes them. */
public final class Allocations {
    private Allocations() {}

    /** A number that changes when an allocation of the calling thread, or of its carrier, is sampled. */
    public static long timesSampled() {
        return sonde_h.sonde_times_sampled(0);
    }

    /** Whether the calling thread has yet to be primed for the current interval. From now on it counts as primed. */
    public static boolean beginPriming() {
        return sonde_h.sonde_begin_priming(0) != 0;
    }

    /** What threads that are older than the sampling have allocated before the VM began to sample them. */
    public static long bytesBeforeSampling(boolean carriersOnly) {
        return sonde_h.sonde_bytes_before_sampling(carriersOnly ? 1 : 0);
    }

    /** Whether a {@link SampleView#object()} has not been collected. */
    public static boolean isAlive(long object) {
        return sonde_h.sonde_is_alive(object) != 0;
    }

    public static void forget(long object) {
        sonde_h.sonde_forget(object);
    }

    /** Has the VM collect all garbage, even under {@code -XX:+DisableExplicitGC}. */
    public static void collect() {
        sonde_h.sonde_collect(0);
    }
}
