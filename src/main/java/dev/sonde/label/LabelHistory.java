package dev.sonde.label;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a thread's chain became at some moment, and what it was before. Immutable. */
final class LabelHistory {
    private static final int TIME = 0;
    private static final int CHAIN = 1;
    private static final int EARLIER = 2;
    private static final int LENGTH = 3;

    final @Nullable Object[] slots;

    private LabelHistory(@Nullable Object[] slots) {
        this.slots = slots;
    }

    LabelHistory(long time, @Nullable LabelNode chain, @Nullable LabelHistory earlier) {
        this(new Object[LENGTH + 1]);
        slots[TIME] = time;
        slots[CHAIN] = LabelNode.stored(chain);
        slots[EARLIER] = earlier == null ? null : earlier.slots;
        slots[LENGTH] = earlier == null ? 1 : earlier.length() + 1;
    }

    static @Nullable LabelHistory of(@Nullable Object stored) {
        return stored == null ? null : new LabelHistory((Object[]) stored);
    }

    long time() {
        return (Long) Objects.requireNonNull(slots[TIME]);
    }

    @Nullable
    LabelNode chain() {
        return LabelNode.of(slots[CHAIN]);
    }

    @Nullable
    LabelHistory earlier() {
        return of(slots[EARLIER]);
    }

    int length() {
        return (Integer) Objects.requireNonNull(slots[LENGTH]);
    }
}
