package dev.sonde.portable;

import dev.sonde.label.Roster;
import dev.sonde.portable.Glimpses.Subject;
import dev.sonde.sample.Metric;
import java.util.Objects;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordedThreadGroup;
import org.jspecify.annotations.Nullable;

/** Makes samples of what Flight Recorder says of a thread. For one thread at a time. */
final class RecordedGlimpses {
    private final Glimpses glimpses = new Glimpses();

    /** @param type the class of the object or lock, if it has one */
    Glimpse of(
            Metric metric,
            long time,
            long weight,
            RecordedThread thread,
            @Nullable String type,
            RecordedStackTrace trace) {
        RecordedThreadGroup group = thread.getThreadGroup();
        if (group != null && "CarrierThreads".equals(group.getName())) {
            Roster.disinherit(thread.getJavaThreadId());
        }
        Subject subject = Subject.at(
                time,
                thread.getJavaThreadId(),
                Objects.requireNonNullElse(thread.getJavaName(), ""),
                metric == Metric.LOCK ? Thread.State.BLOCKED : Thread.State.RUNNABLE,
                thread.isVirtual());
        StackTraceElement[] stack =
                trace.getFrames().stream().map(RecordedGlimpses::element).toArray(StackTraceElement[]::new);
        Glimpse glimpse = glimpses.of(metric, time, weight, subject, type, stack);
        return trace.isTruncated() ? glimpse.truncated() : glimpse;
    }

    private static StackTraceElement element(RecordedFrame frame) {
        return new StackTraceElement(
                frame.getMethod().getType().getName(), frame.getMethod().getName(), null, frame.getLineNumber());
    }
}
