package dev.sonde.model;

import org.jspecify.annotations.Nullable;

/**
 * A number for each stack, by identity. With millions of stacks the cost is that of cache misses, so unlike an
 * IdentityHashMap it has no boxed values, and grows without touching the stacks.
 */
final class StackNumbers {
    private @Nullable Stack[] stacks = new Stack[32];

    /** The stack's hash in the high half, and its number in the low. */
    private long[] entries = new long[32];

    private int size;

    /** The stack's number, or -1. */
    @SuppressWarnings("ReferenceEquality") // stacks are interned
    int of(Stack stack) {
        int mask = stacks.length - 1;
        for (int i = stack.hash & mask; stacks[i] != null; i = (i + 1) & mask) {
            if (stacks[i] == stack) {
                return (int) entries[i];
            }
        }
        return -1;
    }

    /** For a stack that has no number yet. */
    void put(Stack stack, int number) {
        if (++size > stacks.length / 8 * 5) {
            @Nullable Stack[] oldStacks = stacks;
            long[] oldEntries = entries;
            stacks = new Stack[oldStacks.length * 2];
            entries = new long[stacks.length];
            for (int i = 0; i < oldStacks.length; i++) {
                Stack old = oldStacks[i];
                if (old != null) {
                    place(old, oldEntries[i]);
                }
            }
        }
        place(stack, ((long) stack.hash << 32) | number);
    }

    private void place(Stack stack, long entry) {
        int mask = stacks.length - 1;
        int i = (int) (entry >> 32) & mask;
        while (stacks[i] != null) {
            i = (i + 1) & mask;
        }
        stacks[i] = stack;
        entries[i] = entry;
    }
}
