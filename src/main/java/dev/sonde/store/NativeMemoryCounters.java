package dev.sonde.store;

import dev.sonde.model.Provenance;
import dev.sonde.model.Units;

/**
 * The {@link Counters} that a profile of native memory needs, in bytes. The sizes may shrink too.
 *
 * @param lost what the samples stood for that could not be written
 * @param untracked the same for those whose blocks could not be tracked
 * @param heap the size that the Java heap has committed
 */
public record NativeMemoryCounters(long lost, long untracked, long resident, long heap) {
    public static final NativeMemoryCounters ZERO = new NativeMemoryCounters(0, 0, 0, 0);

    NativeMemoryCounters plus(NativeMemoryCounters other, double part) {
        return new NativeMemoryCounters(
                lost + Counters.scaled(other.lost, part),
                untracked + Counters.scaled(other.untracked, part),
                resident + Counters.scaled(other.resident, part),
                heap + Counters.scaled(other.heap, part));
    }

    /**
     * Sets a recording's total beside these, as the growth over its length.
     *
     * @param isLive whether that total has not been freed, and so can explain the growth
     */
    String beside(long total, boolean isLive) {
        String growth = Provenance.RESIDENT_SIZE
                + change(resident)
                + (heap == 0 ? "" : ", and the Java heap's committed size " + change(heap));
        if (!isLive) {
            return growth + ". The recording saw " + Units.bytes(total) + " taken, whether or not it was freed.";
        }
        long rest = resident - total;
        return growth + ". The recording saw " + Units.bytes(total) + " not freed"
                + (rest >= 0
                        ? ", which leaves " + Units.bytes(rest) + " unexplained"
                                + (heap > 0 ? " but for the heap." : ".")
                        : "; memory is resident only once it is written.");
    }

    private static String change(long bytes) {
        return (bytes < 0 ? "fell by " : "grew by ") + Units.bytes(Math.abs(bytes));
    }
}
