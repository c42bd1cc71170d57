package dev.sonde.label;

import org.jspecify.annotations.Nullable;

/** Links that were put on a thread. Any thread may close it, at any time, and more than once. */
public final class Opening implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final Holder holder;
    private final Block block;
    private final @Nullable Link added;
    private final @Nullable Link previous;
    private final boolean replacing;

    /** @param replacing whether closing also takes off what was left open inside */
    Opening(Holder holder, Block block, @Nullable Link added, @Nullable Link previous, boolean replacing) {
        this.holder = holder;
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
        block.close();
        if (owner == Thread.currentThread() && (replacing || holder.innermost == added)) {
            holder.set(previous);
        }
    }
}
