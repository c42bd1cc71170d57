package dev.sonde.engine;

/** Counters that only grow, all in nanoseconds. A recording reads them at its two ends. */
record Meter(long processCpu, long ownCpu, long lostToFullRing, long lostToBusyHandlers) {
    static final Meter ZERO = new Meter(0, 0, 0, 0);

    Meter since(Meter earlier) {
        return new Meter(
                processCpu - earlier.processCpu,
                ownCpu - earlier.ownCpu,
                lostToFullRing - earlier.lostToFullRing,
                lostToBusyHandlers - earlier.lostToBusyHandlers);
    }
}
