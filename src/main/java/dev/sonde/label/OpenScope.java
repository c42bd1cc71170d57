package dev.sonde.label;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Links that were put on a thread. Any thread may close it, at any time, and more than once. */
public final class OpenScope implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final AtomicLong block;
    private final boolean replacing;

    // As they are stored: a view that is kept in a field would have to be allocated.
    private final Object holder;
    private final @Nullable Object added;
    private final @Nullable Object previous;

    /** @param replacing whether closing also takes off what was left open inside */
    OpenScope(
            ThreadLabels holder,
            AtomicLong block,
            @Nullable Object added,
            @Nullable Object previous,
            boolean replacing) {
        this.holder = holder.slots;
        this.block = block;
        this.added = added;
        this.previous = previous;
        this.replacing = replacing;
        holder.set(added);
    }

    /** Links that cannot be taken off at once are passed over by all who read them, and dropped later. */
    @Override
    @SuppressWarnings("ReferenceEquality") // it is this very link and thread that matter
    public void close() {
        LabelBlocks.close(block);
        ThreadLabels own = ThreadLabels.of(holder);
        if (owner == Thread.currentThread() && (replacing || own.storedChain() == added)) {
            own.set(previous);
        }
    }
}
