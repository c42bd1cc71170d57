package dev.sonde.source.portable;

/**
 * Turns Flight Recorder's ticks into {@link System#nanoTime()}, by moments at which both were read. Its own conversion
 * goes by the frequency in the processor's name, which can be off by a millisecond in every half second.
 */
final class JfrClock {
    /** Over less, the error of the two readings would outweigh the drift. */
    private static final long MIN_SPAN_NANOS = 10_000_000;

    private boolean isSet;
    private long lastTicks;
    private long lastNanoTime;
    private double nanosPerTick;

    /**
     * Takes two readings of one moment. Times between the last two such moments are the most exact.
     *
     * @param nominalNanosPerTick Flight Recorder's own rate, which serves until one has been measured
     */
    void synchronize(long ticks, long nanoTime, double nominalNanosPerTick) {
        if (!isSet) {
            nanosPerTick = nominalNanosPerTick;
        } else if (nanoTime - lastNanoTime >= MIN_SPAN_NANOS && ticks > lastTicks) {
            nanosPerTick = (double) (nanoTime - lastNanoTime) / (double) (ticks - lastTicks);
        }
        isSet = true;
        lastTicks = ticks;
        lastNanoTime = nanoTime;
    }

    long nanoTime(long ticks) {
        return lastNanoTime + Math.round((double) (ticks - lastTicks) * nanosPerTick);
    }
}
