package dev.sonde.engine;

import dev.sonde.core.RawSample;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.ClassNames;
import dev.sonde.store.Frame;

/** Shapes the stack of an allocation or a lock wait, whose innermost frame is a class. */
final class EventFrames {
    private EventFrames() {}

    /**
     * Drops the stubs through which the VM was called, and marks a pinned thread. There must be room for one more.
     *
     * @return how many frames there are now
     */
    static int shape(RawSample sample, Frame[] frames, int count) {
        if (sample.source() == RawSample.Source.LOCK) {
            frames[0] = Frame.function(ClassNames.lockAround(frames[0].name()), Kind.TYPE);
        }
        int caller = 1;
        while (caller < count && frames[caller].kind() == Kind.STUB) {
            caller++;
        }
        int to = isPinned(sample) ? 2 : 1;
        System.arraycopy(frames, caller, frames, to, count - caller);
        if (to == 2) {
            frames[1] = Frame.PINNED;
        }
        return to + count - caller;
    }

    /** Whether a virtual thread's wait holds up its carrier too. */
    static boolean isPinned(RawSample sample) {
        return sample.source() == RawSample.Source.LOCK
                && sample.isVirtual()
                && !sample.isUnmounted()
                && Owners.state(sample) != Thread.State.RUNNABLE;
    }

    /** Whether a thread that wants a monitor here is only at the end of a wait for something else. */
    static boolean isIdleWait(Frame innermostMethod) {
        return innermostMethod.className().equals("java.lang.Object")
                && innermostMethod.methodName().startsWith("wait");
    }

    static boolean isIdleWait(Frame[] frames, int count) {
        for (int i = 1; i < count; i++) {
            if (!frames[i].className().isEmpty()) {
                return isIdleWait(frames[i]);
            }
        }
        return false;
    }
}
