package dev.sonde.label;

import java.util.List;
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
            return ThreadLabels.with(null).slots;
        }

        @Override
        protected Object childValue(Object stored) {
            ThreadLabels parent = ThreadLabels.of(stored);
            LabelNode innermost = parent.innermost();
            ThreadLabels child = ThreadLabels.with(
                    innermost == null || TestWorkers.isOneBeingMade() ? null : condense(innermost, true));
            if (ThreadLabels.registryOpen) {
                LabelRegistry.signInChild(parent, child);
            }
            return child.slots;
        }
    };

    private Labels() {}

    static ThreadLabels holder() {
        ThreadLabels holder = ThreadLabels.of(HOLDERS.get());
        if ((ThreadLabels.registryOpen
                        || (MAY_BE_DENIED && !Thread.currentThread().isVirtual()))
                && holder.thread() == null) {
            LabelRegistry.signIn(holder);
        }
        return holder;
    }

    public static OpenScope open(String key, String value) {
        return add(key, value, 0);
    }

    /** Makes the calling thread part of a task, whose id is any number but 0. */
    public static OpenScope openTask(long task) {
        return add("", "", task);
    }

    public static CapturedContext capture() {
        return new CapturedContext(handOn(holder().innermost()));
    }

    private static List<LabelNode> handOn(@Nullable LabelNode innermost) {
        List<LabelNode> links = LabelNode.visible(innermost);
        if (ThreadLabels.keepingHistory) {
            SharedTasks.note(links);
        }
        return links;
    }

    private static OpenScope add(String key, String value, long task) {
        ThreadLabels holder = holder();
        LabelNode previous = holder.innermost();
        while (previous != null && !previous.isInForce()) {
            previous = previous.outer();
        }
        LabelNode outer =
                previous != null && previous.length() >= LabelNode.MAX_CHAIN ? condense(previous, false) : previous;
        AtomicLong block = new AtomicLong();
        LabelNode added = new LabelNode(outer, key, value, task, block, false);
        return new OpenScope(holder, block, LabelNode.stored(added), LabelNode.stored(previous), false);
    }

    private static @Nullable LabelNode condense(@Nullable LabelNode innermost, boolean forChild) {
        LabelNode chain = null;
        for (LabelNode link : forChild ? handOn(innermost) : LabelNode.visible(innermost)) {
            chain = link.copy(chain, link.block(), forChild || link.inherited());
        }
        return chain;
    }
}
