package dev.sonde.label;

/** The stretch of code for which some links are in force, on whichever threads they have reached. */
final class Block {
    volatile boolean closed;

    /** By {@link System#nanoTime()}, if the {@link Roster} keeps the past. */
    long closedAt = Long.MIN_VALUE;

    void close() {
        if (Holder.keepingPast && !closed) {
            closedAt = System.nanoTime();
        }
        closed = true;
    }
}
