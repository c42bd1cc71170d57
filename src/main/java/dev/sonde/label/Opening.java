package dev.sonde.label;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Links that were put on a thread. Any thread may close it, at any time, and more than once. */
public final class Opening implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final Holder holder;
    private final AtomicLong block;
    private final @Nullable Link added;
    private final @Nullable Link previous;
    private final boolean replacing;

    /** @param replacing whether closing also takes off what was left open inside */
    Opening(Holder holder, AtomicLong block, @Nullable Link added, @Nullable Link previous, boolean replacing) {
        this.holder = holder;
        this.block = block;
        this.added = added;
        this.previous = previous;
        this.replacing = replacing;
        holder.set(added);
    }

    /** Links that cannot be taken off at once are passed over by all who read them, and dropped later. */
    @Override
    @SuppressWarnings("ReferenceEquality") // it is this very thread that matters
    public void close() {
        Blocks.close(block);
        if (owner == Thread.currentThread() && (replacing || holder.endsIn(added))) {
            holder.set(previous);
        }
    }
}
