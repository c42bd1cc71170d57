package dev.sonde.label;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A label, or membership of a task or a span, and the chain around it. Immutable. */
final class LabelNode {
    /** A longer chain is condensed, so that scopes which are never closed take bounded memory. */
    static final int MAX_CHAIN = 96;

    private static final int MAX_LABELS = 32;
    private static final int MAX_TASKS = 32;
    private static final int MAX_SPANS = 16;

    // layout.txt gives the core these places.
    private static final int OUTER = 0;
    private static final int KEY = 1;
    private static final int VALUE = 2;
    private static final int TASK = 3;
    private static final int BLOCK = 4;
    private static final int INHERITED = 5;
    private static final int LENGTH = 6;

    private final @Nullable Object[] slots;

    private LabelNode(@Nullable Object[] slots) {
        this.slots = slots;
    }

    LabelNode(@Nullable LabelNode outer, String key, String value, long task, AtomicLong block, boolean inherited) {
        this(new Object[LENGTH + 1]);
        slots[OUTER] = stored(outer);
        slots[KEY] = key;
        slots[VALUE] = value;
        slots[TASK] = task == 0 ? null : new AtomicLong(task);
        slots[BLOCK] = block;
        slots[INHERITED] = inherited ? Boolean.TRUE : null;
        slots[LENGTH] = outer == null ? 1 : outer.length() + 1;
    }

    static @Nullable LabelNode of(@Nullable Object stored) {
        return stored == null ? null : new LabelNode((Object[]) stored);
    }

    static @Nullable Object stored(@Nullable LabelNode link) {
        return link == null ? null : link.slots;
    }

    @Nullable
    LabelNode outer() {
        return of(slots[OUTER]);
    }

    String key() {
        return (String) Objects.requireNonNull(slots[KEY]);
    }

    String value() {
        return (String) Objects.requireNonNull(slots[VALUE]);
    }

    /** 0 for a label, and negative for a span. */
    long task() {
        return slots[TASK] instanceof AtomicLong task ? task.get() : 0;
    }

    /** See {@link LabelBlocks}. */
    AtomicLong block() {
        return (AtomicLong) Objects.requireNonNull(slots[BLOCK]);
    }

    /** Whether it came from the thread that made this one. */
    boolean inherited() {
        return slots[INHERITED] != null;
    }

    int length() {
        return (Integer) Objects.requireNonNull(slots[LENGTH]);
    }

    /** For the calling thread. The core has the same rule. */
    boolean isInForce() {
        return block().get() == 0 || (inherited() && Thread.currentThread().isVirtual());
    }

    /** The same for any thread, at a time by {@link System#nanoTime()}. */
    boolean wasInForce(boolean isVirtual, long time) {
        return LabelBlocks.wasOpen(block(), time) || (inherited() && isVirtual);
    }

    /** The links of a chain that are in force and not hidden by an inner one, outermost first. */
    static List<LabelNode> visible(@Nullable LabelNode innermost) {
        return visible(innermost, LabelNode::isInForce);
    }

    static List<LabelNode> visible(@Nullable LabelNode innermost, Predicate<LabelNode> inForce) {
        List<LabelNode> links = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        int tasks = 0;
        int spans = 0;
        for (LabelNode link = innermost; link != null; link = link.outer()) {
            if (!inForce.test(link)) {
                continue;
            }
            boolean fits = switch (Long.signum(link.task())) {
                case 1 -> tasks++ < MAX_TASKS;
                case -1 -> spans++ < MAX_SPANS;
                default -> keys.size() < MAX_LABELS && keys.add(link.key());
            };
            if (fits) {
                links.add(link);
            }
        }
        return links.reversed();
    }

    /** Whether both stand for one opening of a label, or for one task. */
    @SuppressWarnings("ReferenceEquality") // it is this very block that matters
    boolean isCopyOf(LabelNode other) {
        return task() == other.task()
                && key().equals(other.key())
                && value().equals(other.value())
                && (block() == other.block() || task() != 0);
    }

    LabelNode copy(@Nullable LabelNode newOuter, AtomicLong newBlock, boolean nowInherited) {
        return new LabelNode(newOuter, key(), value(), task(), newBlock, nowInherited);
    }
}
