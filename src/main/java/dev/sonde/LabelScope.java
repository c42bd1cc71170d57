package dev.sonde;

import dev.sonde.label.OpenScope;

/** A label that is in force until it is closed. See {@link Sonde#label}. */
public final class LabelScope implements AutoCloseable {
    private final OpenScope opening;

    LabelScope(OpenScope opening) {
        this.opening = opening;
    }

    /**
     * Ends this label and no other, whichever thread calls it and in whatever order. A second call does nothing.
     */
    @Override
    public void close() {
        opening.close();
    }
}
