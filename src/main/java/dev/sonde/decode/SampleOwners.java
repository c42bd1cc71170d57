package dev.sonde.decode;

import dev.sonde.core.SampleView;
import dev.sonde.core.ThreadIdentity;
import dev.sonde.label.Spans;
import dev.sonde.model.Origin;
import dev.sonde.vm.Vm;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says whose a sample is. It allocates only when a thread is new to it, or has changed its name, state or labels. */
public final class SampleOwners {
    private static final int SLOTS = 1024;
    private static final SampleOwner NOBODY =
            new SampleOwner(new Origin(0, "", Thread.State.RUNNABLE, Map.of()), List.of());

    private final @Nullable SampleOwner[] byThread = new SampleOwner[SLOTS];
    private final long[] hashes = new long[SLOTS];

    /** Many threads have the same name and labels, and then share them. */
    private final @Nullable ThreadIdentity[] identities = new ThreadIdentity[SLOTS];

    private final long[] identityHashes = new long[SLOTS];

    public SampleOwner of(SampleView sample) {
        if (sample.isInPause()) {
            return NOBODY;
        }
        long id = sample.threadId() != 0 ? sample.threadId() : -sample.systemId();
        int slot = (int) (id & (SLOTS - 1));
        SampleOwner last = byThread[slot];
        Thread.State state = Vm.running().stateOf(sample);
        long hash = sample.hashIdentity();
        boolean known = last != null && last.origin().threadId() == id;
        // During a collection, the thread is still what it was last time.
        if (last != null && known && id > 0 && sample.lacksJavaIdentity()) {
            return last.origin().state() == state
                    ? last
                    : new SampleOwner(last.origin().in(state), last.tasks());
        }
        if (last == null || !known || hash != hashes[slot] || last.origin().state() != state) {
            ThreadIdentity identity = identity(sample, hash);
            last = new SampleOwner(
                    new Origin(
                            id, identity.threadName(), state, identity.labels(), Spans.among(identity.tasks()), null),
                    identity.tasks());
            byThread[slot] = last;
            hashes[slot] = hash;
        }
        return last;
    }

    /** Takes in a sample that has an owner already. */
    public void note(SampleOwner owner, long identityHash) {
        int slot = (int) (owner.origin().threadId() & (SLOTS - 1));
        byThread[slot] = owner;
        hashes[slot] = identityHash;
    }

    private ThreadIdentity identity(SampleView sample, long hash) {
        int slot = (int) (hash >>> 40) & (SLOTS - 1);
        ThreadIdentity identity = identities[slot];
        if (identity == null || identityHashes[slot] != hash) {
            identity = sample.identity();
            identities[slot] = identity;
            identityHashes[slot] = hash;
        }
        return identity;
    }
}
