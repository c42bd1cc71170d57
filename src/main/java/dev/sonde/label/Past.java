package dev.sonde.label;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a thread's chain became at some moment, and what it was before. Immutable. */
final class Past {
    private static final int TIME = 0;
    private static final int CHAIN = 1;
    private static final int EARLIER = 2;
    private static final int LENGTH = 3;

    final @Nullable Object[] slots;

    private Past(@Nullable Object[] slots) {
        this.slots = slots;
    }

    Past(long time, @Nullable Link chain, @Nullable Past earlier) {
        this(new Object[LENGTH + 1]);
        slots[TIME] = time;
        slots[CHAIN] = Link.stored(chain);
        slots[EARLIER] = earlier == null ? null : earlier.slots;
        slots[LENGTH] = earlier == null ? 1 : earlier.length() + 1;
    }

    static @Nullable Past of(@Nullable Object stored) {
        return stored == null ? null : new Past((Object[]) stored);
    }

    long time() {
        return (Long) Objects.requireNonNull(slots[TIME]);
    }

    @Nullable
    Link chain() {
        return Link.of(slots[CHAIN]);
    }

    @Nullable
    Past earlier() {
        return of(slots[EARLIER]);
    }

    int length() {
        return (Integer) Objects.requireNonNull(slots[LENGTH]);
    }
}
