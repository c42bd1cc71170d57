package dev.sonde.inspect;

import dev.sonde.core.RawStack;
import dev.sonde.source.portable.SafeStackTraces;
import dev.sonde.vm.JvmtiUse;
import dev.sonde.vm.Vm;
import java.util.List;

/** Looks inside one thread, by the best way that this VM allows. */
public final class Inspector {
    static final String LOCALS_WITHHELD = "No variables: the JVM grants them only if asked at start-up. "
            + "Start it with `java -jar sonde.jar run --locals -- java ...`.";

    private static final String NO_JVMTI = "No frames: the JVM refused JVMTI, or ran out of memory.";

    private static final String OUT_OF_REACH =
            "No frames: no public API gives those of a running virtual thread safely.";

    private Inspector() {}

    /**
     * Reads a thread in any state.
     *
     * @param entry the class that the program called; the current thread's frames begin with its caller
     */
    public static Inspection inspect(Thread thread, Class<?> entry) {
        Access access = null;
        String obstacle = "";
        try {
            access = Access.get();
        } catch (UnsupportedOperationException e) {
            obstacle = "No variables. " + e.getMessage();
        }
        Thread.State before = access == null ? SafeStackTraces.stateOf(thread) : access.stateOf(thread);
        if (before == Thread.State.NEW) {
            return new Inspection(thread, before, List.of(), List.of("The thread has not been started."));
        }
        if (before != Thread.State.TERMINATED) {
            Inspection inspection =
                    access == null ? readPortably(thread, entry, obstacle) : read(thread, entry, access);
            if (inspection.state() != Thread.State.TERMINATED) {
                return inspection.state() == Thread.State.RUNNABLE
                        ? inspection
                        : inspection.waiting(new AwaitedLocks(access).describe(thread));
            }
        }
        return new Inspection(thread, Thread.State.TERMINATED, List.of(), List.of("The thread has ended."));
    }

    private static Inspection readPortably(Thread thread, Class<?> entry, String obstacle) {
        List<Activation> frames = BareFrames.portably(thread, entry);
        Thread.State state = SafeStackTraces.stateOf(thread);
        return frames == null
                ? new Inspection(thread, state, List.of(), List.of(OUT_OF_REACH, obstacle))
                : new Inspection(thread, state, frames, List.of(obstacle));
    }

    private static Inspection read(Thread thread, Class<?> entry, Access access) {
        String danger = Vm.running().whyNotInspect(thread);
        if (danger != null) {
            List<Activation> bare = BareFrames.activations(List.of(thread.getStackTrace()));
            return new Inspection(thread, access.stateOf(thread), bare, List.of(danger));
        }
        boolean granted = access.locals().granted();
        List<Activation> frames = granted ? null : BareFrames.of(thread, entry, access.internals());
        if (frames == null) {
            JvmtiUse.INSPECTION.take();
            RawStack stack = RawStack.read(thread, entry);
            if (stack == null) {
                return new Inspection(thread, access.stateOf(thread), List.of(), List.of(NO_JVMTI));
            }
            Inspection whole = InspectionDecoder.decode(thread, stack, access.locals());
            if (granted) {
                return whole;
            }
            frames = whole.frames();
        }
        return new Inspection(thread, access.stateOf(thread), frames, List.of(LOCALS_WITHHELD));
    }
}
