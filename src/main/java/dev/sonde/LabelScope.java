package dev.sonde;

import dev.sonde.label.OpenScope;
import dev.sonde.label.OpenSpan;
import org.jspecify.annotations.Nullable;

/** A label or a span that is in force until it is closed. See {@link Sonde#label} and {@link Sonde#span}. */
public final class LabelScope implements AutoCloseable {
    /** That of a span which no recorder saw begin. */
    static final LabelScope NONE = new LabelScope(null, null);

    private final @Nullable OpenScope opening;
    private final @Nullable OpenSpan span;

    LabelScope(@Nullable OpenScope opening, @Nullable OpenSpan span) {
        this.opening = opening;
        this.span = span;
    }

    /** Ends this one and no other, whichever thread calls it and in whatever order. A second call does nothing. */
    @Override
    public void close() {
        if (opening != null) {
            opening.close();
        }
        if (span != null) {
            span.end();
        }
    }
}
