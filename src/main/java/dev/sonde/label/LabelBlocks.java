package dev.sonde.label;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A block is the stretch of code for which some links are in force, on whichever threads they have reached. It is 0
 * while open, and odd once closed: the {@link System#nanoTime()} of that, if the {@link LabelRegistry} keeps the past.
 */
final class LabelBlocks {
    private LabelBlocks() {}

    static void close(AtomicLong block) {
        if (block.get() == 0) {
            block.setRelease((ThreadLabels.keepingHistory ? System.nanoTime() : Long.MIN_VALUE) | 1);
        }
    }

    static boolean wasOpen(AtomicLong block, long time) {
        long closedAt = block.get();
        return closedAt == 0 || closedAt > time;
    }
}
