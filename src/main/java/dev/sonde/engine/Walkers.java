package dev.sonde.engine;

import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Abilities;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows which ways of walking work in this process, and prepares each at most once. */
sealed interface Walkers permits HotSpotWalkers, OpenJ9Walkers {
    /**
     * The way that was asked for, or else the best that works.
     *
     * @throws UnsupportedOperationException with the cause and the cure, if there is none
     */
    Way prepare(Request request, Session session);

    /** Whether a sample's frames were read only by abilities that have passed their checks. */
    boolean believes(RawSample sample, Session session);

    /** Sentences for the reader of a profile. */
    List<String> describe(Way way);

    /** Those of Sonde's own walker; null where there is none. */
    @Nullable
    Abilities abilities();
}
