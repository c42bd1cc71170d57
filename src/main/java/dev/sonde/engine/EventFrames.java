package dev.sonde.engine;

import dev.sonde.core.RawSample;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.ClassNames;
import dev.sonde.store.Frame;
import java.util.List;

/** Shapes the stack of an allocation or a lock wait, whose innermost frame is a class. */
final class EventFrames {
    /** Named one by one, since {@code dev.sonde.Sonde} also stands between the program's frames. */
    private static final List<String> OWN = List.of(
            "Profile",
            "Recorder",
            "Settings",
            "LabelScope",
            "ThreadSnapshot",
            "WrappingService",
            "assertj.",
            "bindings.",
            "catalog.",
            "command.",
            "core.",
            "engine.",
            "format.",
            "hotspot.",
            "inspect.",
            "junit.",
            "attach.",
            "jfr.",
            "openj9.",
            "otlp.",
            "portable.",
            "pprof.",
            "protobuf.",
            "label.",
            "store.",
            "suite.",
            "symbols.");

    private static final String PREFIX = "dev.sonde.";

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

    /** Whether it is an allocation of Sonde's on one of the program's threads, or the end of an idle wait. */
    static boolean isLeftOut(RawSample sample, Frame[] frames, int count) {
        if (sample.source() != RawSample.Source.LOCK) {
            return isSondes(frames, count);
        }
        for (int i = 1; i < count; i++) {
            if (!frames[i].className().isEmpty()) {
                return frames[i].className().equals("java.lang.Object")
                        && frames[i].methodName().startsWith("wait");
            }
        }
        return false;
    }

    /** Whether Sonde's code made this allocation, or had the JDK make it. */
    static boolean isSondes(Frame[] frames, int count) {
        for (int i = 1; i < count; i++) {
            String type = frames[i].className();
            if (!type.isEmpty() && !frames[i].isInJdk()) {
                return isOwn(type) || (i == 1 && type.equals("dev.sonde.Sonde"));
            }
        }
        return false;
    }

    private static boolean isOwn(String type) {
        if (!type.startsWith(PREFIX)) {
            return false;
        }
        int nested = type.indexOf('$');
        String name = type.substring(PREFIX.length(), nested < 0 ? type.length() : nested);
        return OWN.contains(name.substring(0, name.indexOf('.') < 0 ? name.length() : name.indexOf('.') + 1));
    }
}
