package dev.sonde.label;

import org.jspecify.annotations.Nullable;

/** One thread's chain of labels and tasks. Only that thread changes it. */
final class Holder {
    /** How the core tells this from the values of other thread-locals. */
    final long mark = Labels.MARK;

    /** Volatile for the signal handler's sake: the JIT would drop a store that the next one overwrites. */
    volatile @Nullable Link innermost;

    Holder(@Nullable Link innermost) {
        this.innermost = innermost;
    }
}
