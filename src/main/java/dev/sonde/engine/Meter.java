package dev.sonde.engine;

/** Counters that only grow, in nanoseconds but for the bytes and the methods. A recording reads them at its two ends. */
record Meter(
        long time,
        long processCpu,
        long ownCpu,
        long lostToFullRing,
        long lostToBusyHandlers,
        long bytesBeforeSampling,
        long carriersBytesBeforeSampling,
        long lostBytes,
        long withoutClock,
        long recompiled) {
    static final Meter ZERO = new Meter(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    Meter at(long nanoTime) {
        return plus(new Meter(nanoTime - time, 0, 0, 0, 0, 0, 0, 0, 0, 0), 1);
    }

    Meter since(Meter earlier) {
        return plus(earlier, -1);
    }

    Meter plus(Meter other, double part) {
        return new Meter(
                time + scaled(other.time, part),
                processCpu + scaled(other.processCpu, part),
                ownCpu + scaled(other.ownCpu, part),
                lostToFullRing + scaled(other.lostToFullRing, part),
                lostToBusyHandlers + scaled(other.lostToBusyHandlers, part),
                bytesBeforeSampling + scaled(other.bytesBeforeSampling, part),
                carriersBytesBeforeSampling + scaled(other.carriersBytesBeforeSampling, part),
                lostBytes + scaled(other.lostBytes, part),
                withoutClock + scaled(other.withoutClock, part),
                recompiled + scaled(other.recompiled, part));
    }

    /** Exact for a whole part, since a double cannot hold every reading. */
    static long scaled(long count, double part) {
        return Math.abs(part) == 1 ? count * (long) part : Math.round((double) count * part);
    }
}
