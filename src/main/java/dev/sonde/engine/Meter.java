package dev.sonde.engine;

/** Counters that only grow, in nanoseconds but for the last. A recording reads them at its two ends. */
record Meter(
        long time,
        long processCpu,
        long ownCpu,
        long lostToFullRing,
        long lostToBusyHandlers,
        long lostObservations,
        long recompiled) {
    static final Meter ZERO = new Meter(0, 0, 0, 0, 0, 0, 0);

    Meter since(Meter earlier) {
        return new Meter(
                time - earlier.time,
                processCpu - earlier.processCpu,
                ownCpu - earlier.ownCpu,
                lostToFullRing - earlier.lostToFullRing,
                lostToBusyHandlers - earlier.lostToBusyHandlers,
                lostObservations - earlier.lostObservations,
                recompiled - earlier.recompiled);
    }
}
