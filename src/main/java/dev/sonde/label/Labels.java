package dev.sonde.label;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Opens labels and tasks on the calling thread. They are plain objects that hang from a thread-local, and are copied
 * only into the samples that meet them: opening one registers nothing, and a closed one is garbage.
 */
public final class Labels {
    /** Differs between two copies of Sonde in one process. */
    public static final long MARK = (System.nanoTime() * 0x9E3779B97F4A7C15L) | 1;

    /** Without a grant, access may turn out to be denied, when it is too late to find the threads that have labels. */
    private static final boolean MAY_BE_DENIED = !Labels.class.getModule().isNativeAccessEnabled();

    private static final ThreadLocal<Object> HOLDERS = new InheritableThreadLocal<>() {
        @Override
        protected Object initialValue() {
            return Holder.with(null).slots;
        }

        @Override
        protected Object childValue(Object stored) {
            Holder parent = Holder.of(stored);
            Link innermost = parent.innermost();
            Holder child =
                    Holder.with(innermost == null || TestWorkers.isOneBeingMade() ? null : condense(innermost, true));
            if (Holder.rostered) {
                Roster.signInChild(parent, child);
            }
            return child.slots;
        }
    };

    private Labels() {}

    static Holder holder() {
        Holder holder = Holder.of(HOLDERS.get());
        if ((Holder.rostered || (MAY_BE_DENIED && !Thread.currentThread().isVirtual())) && holder.thread() == null) {
            Roster.signIn(holder);
        }
        return holder;
    }

    public static Opening open(String key, String value) {
        return add(key, value, 0);
    }

    /** Makes the calling thread part of a task, whose id is any number but 0. */
    public static Opening openTask(long task) {
        return add("", "", task);
    }

    public static Carried capture() {
        return new Carried(Link.visible(holder().innermost()));
    }

    private static Opening add(String key, String value, long task) {
        Holder holder = holder();
        Link previous = holder.innermost();
        while (previous != null && !previous.isInForce()) {
            previous = previous.outer();
        }
        Link outer = previous != null && previous.length() >= Link.LONGEST_CHAIN ? condense(previous, false) : previous;
        AtomicLong block = new AtomicLong();
        Link added = new Link(outer, key, value, task, block, false);
        return new Opening(holder, block, Link.stored(added), Link.stored(previous), false);
    }

    private static @Nullable Link condense(@Nullable Link innermost, boolean forChild) {
        Link chain = null;
        for (Link link : Link.visible(innermost)) {
            chain = link.copy(chain, link.block(), forChild || link.inherited());
        }
        return chain;
    }
}
