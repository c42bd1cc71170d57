package dev.sonde.decode;

import dev.sonde.core.SampleView;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.vm.Vm;

/** Shapes the stack of an allocation or a lock wait, whose innermost frame is a class. */
public final class EventFrames {
    private EventFrames() {}

    /**
     * Drops the stubs through which the VM was called, and marks a pinned thread. There must be room for one more.
     *
     * @return how many frames there are now
     */
    static int shape(SampleView sample, Frame[] frames, int count) {
        if (sample.source() == SampleView.Source.LOCK) {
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
    static boolean isPinned(SampleView sample) {
        return sample.source() == SampleView.Source.LOCK
                && !sample.isOfOwner()
                && sample.isVirtual()
                && !sample.isUnmounted()
                && Vm.running().stateOf(sample) != Thread.State.RUNNABLE;
    }

    /** Whether a thread that wants a monitor here is only at the end of a wait for something else. */
    public static boolean isIdleWait(Frame innermostMethod) {
        return innermostMethod.className().equals("java.lang.Object")
                && innermostMethod.methodName().startsWith("wait");
    }

    public static boolean isIdleWait(Frame[] frames, int count) {
        for (int i = 1; i < count; i++) {
            if (!frames[i].className().isEmpty()) {
                return isIdleWait(frames[i]);
            }
        }
        return false;
    }
}
