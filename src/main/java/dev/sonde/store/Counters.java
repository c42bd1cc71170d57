package dev.sonde.store;

/** Counters that only grow, in nanoseconds but for the bytes and the methods. A recording reads them at its two ends. */
public record Counters(
        long time,
        long processCpu,
        long ownCpu,
        long lostToFullRing,
        long lostToBusyHandlers,
        long bytesBeforeSampling,
        long carriersBytesBeforeSampling,
        long lostBytes,
        long withoutClock,
        long recompiled,
        NativeMemoryCounters nativeMemory) {
    static final Counters ZERO = new Counters(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, NativeMemoryCounters.ZERO);

    public Counters at(long nanoTime) {
        return plus(new Counters(nanoTime - time, 0, 0, 0, 0, 0, 0, 0, 0, 0, NativeMemoryCounters.ZERO), 1);
    }

    Counters since(Counters earlier) {
        return plus(earlier, -1);
    }

    Counters plus(Counters other, double part) {
        return new Counters(
                time + scaled(other.time, part),
                processCpu + scaled(other.processCpu, part),
                ownCpu + scaled(other.ownCpu, part),
                lostToFullRing + scaled(other.lostToFullRing, part),
                lostToBusyHandlers + scaled(other.lostToBusyHandlers, part),
                bytesBeforeSampling + scaled(other.bytesBeforeSampling, part),
                carriersBytesBeforeSampling + scaled(other.carriersBytesBeforeSampling, part),
                lostBytes + scaled(other.lostBytes, part),
                withoutClock + scaled(other.withoutClock, part),
                recompiled + scaled(other.recompiled, part),
                nativeMemory.plus(other.nativeMemory, part));
    }

    /** Exact for a whole part, since a double cannot hold every reading. */
    static long scaled(long count, double part) {
        return Math.abs(part) == 1 ? count * (long) part : Math.round((double) count * part);
    }
}
