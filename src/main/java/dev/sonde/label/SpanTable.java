package dev.sonde.label;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds a span by the id that a sample bears, in bounded memory. The latest are in a ring. One whose place there is needed
 * while it is open, or that is long and has only just ended, moves to a map.
 */
final class SpanTable {
    static final int RING = 1 << 16;

    private static final int MAX_MOVED = 1 << 14;
    private static final long LONG_NANOS = 1_000_000;

    /** The native core's samples are read within this time. */
    private static final long UNREAD_NANOS = 300_000_000;

    /** The portable sampler's within this. */
    private static final long KEPT_NANOS = 5_000_000_000L;

    private final AtomicReferenceArray<@Nullable OpenSpan> ring = new AtomicReferenceArray<>(RING);

    /** It spares a look at the old span, which has left the processor's caches by then. */
    private final boolean[] wasBrief = new boolean[RING];

    private final Map<Long, OpenSpan> moved = new ConcurrentHashMap<>();
    private volatile long nextSweep = System.nanoTime();

    void add(OpenSpan span) {
        int slot = (int) -span.id & (RING - 1);
        OpenSpan old = wasBrief[slot] ? null : ring.getPlain(slot);
        if (old != null && !hasEndedBefore(old, span.start - UNREAD_NANOS)) {
            move(old, span.start);
        }
        wasBrief[slot] = false;
        ring.setRelease(slot, span);
    }

    @SuppressWarnings("ReferenceEquality") // its place may be another's by now
    void ended(OpenSpan span) {
        int slot = (int) -span.id & (RING - 1);
        if (span.duration() <= LONG_NANOS && ring.getPlain(slot) == span) {
            wasBrief[slot] = true;
        }
    }

    private static boolean hasEndedBefore(OpenSpan span, long time) {
        return !span.isOpen() && span.start + span.duration() - time < 0;
    }

    private void move(OpenSpan span, long now) {
        if (now - nextSweep >= 0) {
            nextSweep = now + UNREAD_NANOS;
            long oldest = now - (moved.size() < MAX_MOVED / 2 ? KEPT_NANOS : UNREAD_NANOS);
            moved.values().removeIf(other -> hasEndedBefore(other, oldest));
        }
        if (moved.size() < MAX_MOVED) {
            moved.put(span.id, span);
        }
    }

    @Nullable
    OpenSpan find(long id) {
        OpenSpan span = ring.get((int) -id & (RING - 1));
        return span != null && span.id == id ? span : moved.get(id);
    }

    List<OpenSpan> all() {
        List<OpenSpan> all = new ArrayList<>();
        for (int i = 0; i < RING; i++) {
            OpenSpan span = ring.get(i);
            if (span != null && !moved.containsKey(span.id)) {
                all.add(span);
            }
        }
        all.addAll(moved.values());
        return all;
    }
}
