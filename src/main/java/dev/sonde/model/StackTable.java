package dev.sonde.model;

import org.jspecify.annotations.Nullable;

/** Makes each distinct stack once, up to a bound. Not thread-safe; what the stacks show of themselves is immutable. */
public final class StackTable {
    /** Stands for the frames that did not fit, on top of the part of their stack that did. */
    public static final Frame FOLDED = Frame.marker("too many stacks");

    private final int bound;
    private @Nullable Stack[] slots = new Stack[256];
    private int slotsUsed;
    private int size;

    /** @param bound how many stacks to hold, counting each caller as one; folded ones may add about an eighth */
    public StackTable(int bound) {
        this.bound = bound;
    }

    /** How many stacks it holds, counting each caller as one. */
    public int size() {
        return size;
    }

    /** The stack in which {@code caller} calls {@code frame}, whatever the bound. */
    public Stack call(@Nullable Stack caller, Frame frame) {
        Stack known = find(caller, frame);
        return known != null ? known : add(caller, frame);
    }

    /**
     * The stack of the first {@code count} frames, which are innermost first, on top of {@code root} if there is
     * one. It allocates only for the part that is new.
     */
    public Stack intern(Frame[] frames, int count, @Nullable Frame root) {
        int next = count - 1;
        Stack stack = null;
        for (Frame frame = root != null ? root : frames[next--]; ; frame = frames[next--]) {
            Stack callee = find(stack, frame);
            if (callee == null && size >= bound) {
                return fold(stack);
            }
            stack = callee != null ? callee : add(stack, frame);
            if (next < 0) {
                return stack;
            }
        }
    }

    private Stack fold(@Nullable Stack known) {
        if (size - bound < bound / 8) {
            return call(known, FOLDED);
        }
        for (Stack caller = known; caller != null; caller = caller.caller()) {
            Stack folded = find(caller, FOLDED);
            if (folded != null) {
                return folded;
            }
        }
        return call(null, FOLDED);
    }

    @SuppressWarnings("ReferenceEquality") // stacks are interned
    private @Nullable Stack find(@Nullable Stack caller, Frame frame) {
        if (caller != null
                && (caller.firstCallee == null || caller.firstCallee.frame().equals(frame))) {
            return caller.firstCallee;
        }
        int hash = hash(caller, frame);
        int mask = slots.length - 1;
        for (int i = hash & mask; ; i = (i + 1) & mask) {
            Stack stack = slots[i];
            if (stack == null
                    || (stack.hash == hash
                            && stack.caller() == caller
                            && stack.frame().equals(frame))) {
                return stack;
            }
        }
    }

    private Stack add(@Nullable Stack caller, Frame frame) {
        Stack stack = new Stack(caller, frame, hash(caller, frame));
        size++;
        if (caller != null && caller.firstCallee == null) {
            caller.firstCallee = stack;
            return stack;
        }
        if (++slotsUsed > slots.length / 8 * 5) {
            @Nullable Stack[] larger = new Stack[slots.length * 2];
            for (Stack old : slots) {
                if (old != null) {
                    place(larger, old);
                }
            }
            slots = larger;
        }
        place(slots, stack);
        return stack;
    }

    private static void place(@Nullable Stack[] slots, Stack stack) {
        int mask = slots.length - 1;
        int i = stack.hash & mask;
        while (slots[i] != null) {
            i = (i + 1) & mask;
        }
        slots[i] = stack;
    }

    private static int hash(@Nullable Stack caller, Frame frame) {
        long mixed = (((long) (caller == null ? 0 : caller.hash) << 32) + frame.hashCode()) * 0x9E3779B97F4A7C15L;
        return (int) (((mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32);
    }
}
