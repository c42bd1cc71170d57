package dev.sonde;

import dev.sonde.label.Opening;

/** A label that is in force until it is closed. See {@link Sonde#label}. */
public final class LabelScope implements AutoCloseable {
    private final Opening opening;

    LabelScope(Opening opening) {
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
