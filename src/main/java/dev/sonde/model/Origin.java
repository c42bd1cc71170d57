package dev.sonde.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whose sample it is. Many samples share one.
 *
 * @param spans those that its thread was in; in a finished profile, each is a {@link TimedSpan}
 * @param holder for a wait for a lock or for a pause, the thread that held it up, if that is known
 */
public record Origin(
        long threadId,
        String threadName,
        Thread.State state,
        Map<String, String> labels,
        List<SpanReference> spans,
        @Nullable Holder holder) {
    /** For samples whose thread is not known, as in collapsed text. */
    public static final Origin UNKNOWN = new Origin(0, "", Thread.State.RUNNABLE, Map.of());

    public Origin(long threadId, String threadName, Thread.State state, Map<String, String> labels) {
        this(threadId, threadName, state, labels, List.of(), null);
    }

    public Origin in(Thread.State other) {
        return new Origin(threadId, threadName, other, labels, spans, holder);
    }

    public Origin labelled(Map<String, String> others) {
        return new Origin(threadId, threadName, state, others, spans, holder);
    }

    public Origin within(List<? extends SpanReference> others) {
        return new Origin(threadId, threadName, state, labels, List.copyOf(others), holder);
    }

    public Origin behind(@Nullable Holder other) {
        return new Origin(threadId, threadName, state, labels, spans, other);
    }

    /** Only in a finished profile. */
    public List<TimedSpan> timedSpans() {
        return spans.stream().map(TimedSpan.class::cast).toList();
    }

    // A record's own two take 15 ms to link, which every saved page would pay.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin that
                && threadId == that.threadId
                && state == that.state
                && threadName.equals(that.threadName)
                && labels.equals(that.labels)
                && spans.equals(that.spans)
                && Objects.equals(holder, that.holder);
    }

    @Override
    public int hashCode() {
        return ((Long.hashCode(threadId) * 31 + threadName.hashCode()) * 31 + state.hashCode()) * 31
                + labels.hashCode()
                + 31 * spans.hashCode()
                + Objects.hashCode(holder);
    }
}
