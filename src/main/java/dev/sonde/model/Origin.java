package dev.sonde.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whose sample it is. Many samples share one. */
public record Origin(long threadId, String threadName, Thread.State state, Map<String, String> labels) {
    /** For samples whose thread is not known, as in collapsed text. */
    public static final Origin UNKNOWN = new Origin(0, "", Thread.State.RUNNABLE, Map.of());

    // A record's own two take 15 ms to link, which every saved page would pay.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin that
                && threadId == that.threadId
                && state == that.state
                && threadName.equals(that.threadName)
                && labels.equals(that.labels);
    }

    @Override
    public int hashCode() {
        return ((Long.hashCode(threadId) * 31 + threadName.hashCode()) * 31 + state.hashCode()) * 31
                + labels.hashCode();
    }
}
