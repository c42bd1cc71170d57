package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_tick;
import java.nio.ByteBuffer;

/**
 * Closes the observations that have its time and interval, and says what time they stand for.
 *
 * @param end of the last of its spans, which follow those of the tick before without a gap
 * @param span the length of one
 * @param lostThreads how many threads the observations that found the ring full stood for
 */
public record RawTick(
        SampleView.Source source,
        long time,
        long interval,
        long end,
        long span,
        long spans,
        double lostThreads,
        Pause pause) {
    /** What held the program's threads up while the tick was taken. */
    public enum Pause {
        NONE,
        COLLECTION,
        SAFEPOINT
    }

    static RawTick read(ByteBuffer ring, int at) {
        boolean isLock = ring.getInt(at + (int) sonde_tick.source$offset()) == sonde_h.SONDE_LOCK();
        int pause = ring.getInt(at + (int) sonde_tick.pause$offset());
        return new RawTick(
                isLock ? SampleView.Source.LOCK : SampleView.Source.WALL,
                ring.getLong(at + (int) sonde_tick.time$offset()),
                ring.getLong(at + (int) sonde_tick.interval$offset()),
                ring.getLong(at + (int) sonde_tick.end$offset()),
                ring.getLong(at + (int) sonde_tick.span$offset()),
                ring.getLong(at + (int) sonde_tick.spans$offset()),
                (double) ring.getLong(at + (int) sonde_tick.lost$offset()) / sonde_h.SONDE_ONE_THREAD(),
                pause == 0 ? Pause.NONE : pause == sonde_h.SONDE_COLLECTION() ? Pause.COLLECTION : Pause.SAFEPOINT);
    }

    public long start() {
        return end - spans * span;
    }
}
