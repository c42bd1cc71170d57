package dev.sonde.model;

import org.jspecify.annotations.Nullable;

/** The thread that held up a sample's thread, by owning its lock or by delaying its pause, and what it was doing. */
public record Holder(long threadId, String threadName, Thread.State state, Stack stack) {
    public static final Frame UNKNOWN = Frame.marker("owner unknown");

    // A record's own two take 15 ms to link.

    @Override
    @SuppressWarnings("ReferenceEquality") // stacks are interned
    public boolean equals(@Nullable Object other) {
        return other instanceof Holder that
                && stack == that.stack
                && threadId == that.threadId
                && state == that.state
                && threadName.equals(that.threadName);
    }

    @Override
    public int hashCode() {
        return stack.hash * 31 + Long.hashCode(threadId);
    }
}
