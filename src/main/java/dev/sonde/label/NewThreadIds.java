package dev.sonde.label;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out the ids of new threads, which the JDK does not tell a thread-local. Ids are given out in order, and the
 * thread that is being made has just got its own, so it is the latest that nobody has claimed. Makers that race may
 * have swapped their children, which shows when the last of them must pass over the others' claims. Those children then
 * count as having only what they have in common. A maker that has no {@link ThreadLabels} claims nothing, so a race with it
 * goes unseen.
 */
final class NewThreadIds {
    private static final int REMEMBERED_IDS = 1 << 14;

    /** @param after an id that was given out before the child's */
    private record Claim(
            long id,
            long after,
            @Nullable LabelNode chain,
            @Nullable WeakReference<Object> holder) {}

    private final @Nullable Claim[] claims = new Claim[REMEMBERED_IDS];
    private final LongSupplier ids;
    private final ObjLongConsumer<ThreadLabels> out;

    /**
     * @param ids uses up a thread's id
     * @param out learns what stands for a thread, and may later learn better
     */
    NewThreadIds(LongSupplier ids, ObjLongConsumer<ThreadLabels> out) {
        this.ids = ids;
        this.out = out;
    }

    /** Uses up an id, which is greater than that of any thread that has been made. */
    synchronized long nextId() {
        long id = ids.getAsLong();
        claims[slot(id)] = new Claim(id, id, null, null);
        return id;
    }

    /** Makes a thread that inherits nothing, so that no other maker takes its id for that of its own child. */
    synchronized Thread makeOwn(Callable<Thread> maker) throws Exception {
        Thread own = maker.call();
        claims[slot(own.threadId())] = new Claim(own.threadId(), own.threadId(), null, null);
        return own;
    }

    /** Called in the constructor of the child's thread. */
    synchronized void claim(ThreadLabels maker, ThreadLabels child) {
        long next = nextId();
        long after = maker.replaceLastId(next);
        child.replaceLastId(next);
        long id = next - 1;
        while (claimOf(id) != null) {
            id--;
        }
        if (next - id >= REMEMBERED_IDS) {
            return;
        }
        Claim own = new Claim(id, after, child.innermost(), child.weakly());
        List<Claim> rivals = new ArrayList<>(List.of(own));
        for (long later = id + 1; later < next; later++) {
            Claim other = claimOf(later);
            if (other != null && other.after < rivals.getLast().id) {
                rivals.add(other);
            }
        }
        if (rivals.size() > 1) {
            share(rivals);
        } else {
            claims[slot(id)] = own;
            if (own.chain != null) {
                out.accept(child, id);
            }
        }
    }

    private void share(List<Claim> rivals) {
        List<LabelNode> links = new ArrayList<>(LabelNode.visible(rivals.getFirst().chain, _ -> true));
        long after = Long.MAX_VALUE;
        for (Claim rival : rivals) {
            List<LabelNode> its = LabelNode.visible(rival.chain, _ -> true);
            links.removeIf(link -> its.stream().noneMatch(link::isCopyOf));
            after = Math.min(after, rival.after);
        }
        LabelNode chain = null;
        for (LabelNode link : links) {
            chain = link.copy(chain, link.block(), true);
        }
        ThreadLabels common = ThreadLabels.with(chain);
        for (Claim rival : rivals) {
            ThreadLabels holder = ThreadLabels.behind(rival.holder);
            if (holder != null) {
                holder.keepAlive(common);
            }
            claims[slot(rival.id)] = new Claim(rival.id, after, chain, common.weakly());
            out.accept(common, rival.id);
        }
    }

    private @Nullable Claim claimOf(long id) {
        Claim claim = claims[slot(id)];
        return claim != null && claim.id == id ? claim : null;
    }

    private static int slot(long id) {
        return (int) (id & (REMEMBERED_IDS - 1));
    }
}
