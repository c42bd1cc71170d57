package dev.sonde.label;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A label, or membership of a task, and the chain around it. Immutable. Not a record, whose fields have no known offsets. */
final class Link {
    /** A longer chain is condensed, so that scopes which are never closed take bounded memory. */
    static final int LONGEST_CHAIN = 96;

    private static final int MOST_LABELS = 32;
    private static final int MOST_TASKS = 32;

    final @Nullable Link outer;
    final String key;
    final String value;

    /** 0 for a label. */
    final long task;

    final Block block;

    /** Whether it came from the thread that made this one. */
    final boolean inherited;

    final int length;

    Link(@Nullable Link outer, String key, String value, long task, Block block, boolean inherited) {
        this.outer = outer;
        this.key = key;
        this.value = value;
        this.task = task;
        this.block = block;
        this.inherited = inherited;
        this.length = outer == null ? 1 : outer.length + 1;
    }

    /** For the calling thread. The core has the same rule. */
    boolean isInForce() {
        return !block.closed || (inherited && Thread.currentThread().isVirtual());
    }

    /** The same for any thread, at a time by {@link System#nanoTime()}. */
    boolean wasInForce(boolean isVirtual, long time) {
        return !block.closed || block.closedAt > time || (inherited && isVirtual);
    }

    /** The links of a chain that are in force and not hidden by an inner one, outermost first. */
    static List<Link> visible(@Nullable Link innermost) {
        return visible(innermost, Link::isInForce);
    }

    static List<Link> visible(@Nullable Link innermost, Predicate<Link> inForce) {
        List<Link> links = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        int tasks = 0;
        for (Link link = innermost; link != null; link = link.outer) {
            if (inForce.test(link)
                    && (link.task != 0 ? tasks++ < MOST_TASKS : keys.size() < MOST_LABELS && keys.add(link.key))) {
                links.add(link);
            }
        }
        return links.reversed();
    }

    /** Whether both stand for one opening of a label, or for one task. */
    @SuppressWarnings("ReferenceEquality") // it is this very block that matters
    boolean isCopyOf(Link other) {
        return task == other.task
                && key.equals(other.key)
                && value.equals(other.value)
                && (block == other.block || task != 0);
    }

    Link copy(@Nullable Link newOuter, Block newBlock, boolean nowInherited) {
        return new Link(newOuter, key, value, task, newBlock, nowInherited);
    }
}
