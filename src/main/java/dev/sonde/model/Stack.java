package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call stack, as its innermost frame and the stack that called it. Stacks of one {@link StackTable} share their
 * callers and are equal only when identical, so work done for one stack can be remembered by identity.
 */
public final class Stack {
    private final @Nullable Stack caller;
    private final Frame frame;
    final int hash;

    /** Most stacks have one callee at most, which their table finds here and not by its hash. */
    @Nullable
    Stack firstCallee;

    Stack(@Nullable Stack caller, Frame frame, int hash) {
        this.caller = caller;
        this.frame = frame;
        this.hash = hash;
    }

    /** The stack without its innermost frame, or null if that is its only one. */
    public @Nullable Stack caller() {
        return caller;
    }

    /** The innermost frame. */
    public Frame frame() {
        return frame;
    }

    /** All frames, innermost first. */
    public List<CallFrame> frames() {
        int depth = 0;
        for (Stack stack = this; stack != null; stack = stack.caller) {
            depth++;
        }
        CallFrame[] frames = new CallFrame[depth];
        int next = 0;
        for (Stack stack = this; stack != null; stack = stack.caller) {
            frames[next++] = stack.frame;
        }
        return List.of(frames);
    }
}
