package dev.sonde.engine;

import dev.sonde.core.Identity;
import dev.sonde.core.RawSample;
import dev.sonde.hotspot.ThreadStates;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.store.Origin;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says whose a sample is. It allocates only when a thread is new to it, or has changed its name, state or labels. */
final class Owners {
    private static final int SLOTS = 1024;
    private static final Whose NOBODY = new Whose(new Origin(0, "", Thread.State.RUNNABLE, Map.of()), List.of());

    private final @Nullable Whose[] byThread = new Whose[SLOTS];
    private final long[] hashes = new long[SLOTS];

    /** Many threads have the same name and labels, and then share them. */
    private final @Nullable Identity[] identities = new Identity[SLOTS];

    private final long[] identityHashes = new long[SLOTS];

    Whose of(RawSample sample) {
        if (sample.isInPause()) {
            return NOBODY;
        }
        long id = sample.threadId() != 0 ? sample.threadId() : -sample.systemId();
        int slot = (int) (id & (SLOTS - 1));
        Whose last = byThread[slot];
        Thread.State state = state(sample);
        long hash = sample.hashIdentity();
        boolean known = last != null && last.origin().threadId() == id;
        // During a collection, the thread is still what it was last time.
        if (last != null && known && id > 0 && sample.lacksJavaIdentity()) {
            return last.origin().state() == state ? last : inState(last, state);
        }
        if (last == null || !known || hash != hashes[slot] || last.origin().state() != state) {
            Identity identity = identity(sample, hash);
            last = new Whose(new Origin(id, identity.threadName(), state, identity.labels()), identity.tasks());
            byThread[slot] = last;
            hashes[slot] = hash;
        }
        return last;
    }

    private static Whose inState(Whose whose, Thread.State state) {
        Origin origin = whose.origin();
        return new Whose(new Origin(origin.threadId(), origin.threadName(), state, origin.labels()), whose.tasks());
    }

    private Identity identity(RawSample sample, long hash) {
        int slot = (int) (hash >>> 40) & (SLOTS - 1);
        Identity identity = identities[slot];
        if (identity == null || identityHashes[slot] != hash) {
            identity = sample.identity();
            identities[slot] = identity;
            identityHashes[slot] = hash;
        }
        return identity;
    }

    static Thread.State state(RawSample sample) {
        return sample.isUnmounted() && !OpenJ9.IS_RUNNING
                ? ThreadStates.ofUnmounted(sample.status())
                : ThreadStates.ofPlatform(sample.status());
    }
}
