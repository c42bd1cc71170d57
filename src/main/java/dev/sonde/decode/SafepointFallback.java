package dev.sonde.decode;

import dev.sonde.model.ClassNames;
import dev.sonde.model.Frame;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.vm.JdkInternals;
import org.jspecify.annotations.Nullable;

/** Asks the VM for the stack of a thread whose walk failed. The thread gives it at its next safepoint. */
final class SafepointFallback {
    /** Any later, and the thread is probably doing something else. */
    private static final long MAX_DELAY_NANOS = 20_000_000;

    /** Retaking stops all threads. It may use one part in so many of the time, and save up for a short burst. */
    private static final int TIME_SHARE = 50;

    private static final long BURST_NANOS = 500_000_000;

    private final JdkInternals internals;
    private long paidUntil = System.nanoTime();

    SafepointFallback(JdkInternals internals) {
        this.internals = internals;
    }

    /** The frames, innermost first, or null if it is too late or too costly. */
    Frame @Nullable [] retake(long threadId, long sampleTime) {
        long start = System.nanoTime();
        if (start - sampleTime > MAX_DELAY_NANOS || paidUntil - start > BURST_NANOS) {
            return null;
        }
        Thread thread = PlatformThreads.byId(threadId);
        try {
            // A thread that has begun to wait would have its CPU time put on the wait.
            if (thread == null || !isRunning(thread)) {
                return null;
            }
            StackTraceElement[] stack = internals.stackOf(thread);
            return stack.length > 0 && isRunning(thread) ? frames(stack) : null;
        } catch (ReflectiveOperationException notOnThisVm) {
            return null;
        } finally {
            paidUntil = Math.max(paidUntil, start) + TIME_SHARE * (System.nanoTime() - start);
        }
    }

    private boolean isRunning(Thread thread) throws ReflectiveOperationException {
        return internals.stateOf(thread) == Thread.State.RUNNABLE;
    }

    private static Frame[] frames(StackTraceElement[] stack) {
        Frame[] frames = new Frame[stack.length];
        for (int i = 0; i < stack.length; i++) {
            frames[i] = ClassNames.frame(stack[i]);
        }
        return frames;
    }
}
