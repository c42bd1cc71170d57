package dev.sonde.engine;

import dev.sonde.core.Way;

/** Knows which ways of walking work in this process, and prepares each at most once. */
sealed interface Walkers permits HotSpotWalkers, OpenJ9Walkers {
    /**
     * The way that was asked for, or else the best that works.
     *
     * @throws UnsupportedOperationException with the cause and the cure, if there is none
     */
    Way prepare(Request request);

    /** A sentence for the reader of a profile. */
    String describe(Way way);
}
