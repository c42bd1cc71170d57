package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.label.Spans;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes samples of what the JDK says of a thread. For one thread at a time. */
final class PolledSampleFactory {
    private static final int MAX_FRAMES = 20_000;
    private static final Frame UNREACHED = Frame.marker("virtual thread");

    /** A thread as a sample names it. */
    record Subject(long id, String name, Thread.State state, boolean isVirtual, LabelRegistry.Belongings has) {
        /** With the labels that it had at that time. */
        static Subject at(long time, long id, String name, Thread.State state, boolean isVirtual) {
            return new Subject(id, name, state, isVirtual, LabelRegistry.of(id, isVirtual, time));
        }
    }

    private final Map<StackTraceElement, Frame> known = new HashMap<>();

    /** Whether it is a carrier, which the JDK shows as waiting for the virtual thread that it runs. */
    static boolean isCarrying(ThreadInfo info) {
        StackTraceElement[] stack = info.getStackTrace();
        for (int i = 0; i < Math.min(3, stack.length); i++) {
            if (stack[i].getClassName().equals("jdk.internal.vm.Continuation")) {
                // HotSpot names the mounted thread as the lock's owner. Without one, the carrier is on its way there or
                // back.
                return (stack[i].getMethodName().equals("run") && info.getLockOwnerId() > 0)
                        || stack[i].getMethodName().equals("enterImpl");
            }
        }
        return false;
    }

    /** A sample of the virtual thread on a carrier. */
    DecodedSample carried(Metric metric, long time, long weight, ThreadInfo carrier) {
        long id = Math.max(0, carrier.getLockOwnerId());
        String name = carrier.getLockOwnerName();
        Thread thread = LabelRegistry.threadOf(id);
        Subject subject = Subject.at(time, id, name == null ? "" : name, Thread.State.RUNNABLE, true);
        return of(metric, time, weight, subject, null, thread == null ? null : SafeStackTraces.ofRunning(thread));
    }

    /**
     * A sample of any thread.
     *
     * @param type the class of the object or lock, if it has one
     * @param stack null where it is out of reach
     */
    DecodedSample of(
            Metric metric,
            long time,
            long weight,
            Subject subject,
            @Nullable String type,
            StackTraceElement @Nullable [] stack) {
        List<Frame> frames = new ArrayList<>();
        if (type != null) {
            frames.add(Frame.function(type, Kind.TYPE));
        }
        boolean seen = stack != null && stack.length > 0;
        for (int i = 0; stack != null && i < stack.length; i++) {
            frames.add(frame(stack[i]));
        }
        if (!seen) {
            frames.add(subject.isVirtual ? UNREACHED : Frame.marker("running"));
        }
        Origin origin = new Origin(
                subject.id, subject.name, subject.state, subject.has.labels(), Spans.among(subject.has.tasks()), null);
        Flaw flaw = seen ? Flaw.COOPERATIVE : subject.isVirtual ? Flaw.UNREACHED : Flaw.UNSEEN;
        return new DecodedSample(
                metric, time, weight, origin, subject.has.tasks(), subject.isVirtual, frames, flaw, null);
    }

    private Frame frame(StackTraceElement element) {
        if (known.size() >= MAX_FRAMES) {
            known.clear();
        }
        return known.computeIfAbsent(element, ClassNames::frame);
    }
}
