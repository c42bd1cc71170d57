package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.sample.Metric;
import dev.sonde.source.portable.PolledSampleFactory.Subject;
import java.util.Objects;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordedThreadGroup;
import org.jspecify.annotations.Nullable;

/** Makes samples of what Flight Recorder says of a thread. For one thread at a time. */
final class JfrSampleFactory {
    private final PolledSampleFactory samples = new PolledSampleFactory();

    /** @param type the class of the object or lock, if it has one */
    DecodedSample of(
            Metric metric,
            long time,
            long weight,
            RecordedThread thread,
            @Nullable String type,
            RecordedStackTrace trace) {
        RecordedThreadGroup group = thread.getThreadGroup();
        if (group != null && "CarrierThreads".equals(group.getName())) {
            LabelRegistry.disinherit(thread.getJavaThreadId());
        }
        Subject subject = Subject.at(
                time,
                thread.getJavaThreadId(),
                Objects.requireNonNullElse(thread.getJavaName(), ""),
                metric == Metric.LOCK ? Thread.State.BLOCKED : Thread.State.RUNNABLE,
                thread.isVirtual());
        StackTraceElement[] stack =
                trace.getFrames().stream().map(JfrSampleFactory::element).toArray(StackTraceElement[]::new);
        DecodedSample decoded = samples.of(metric, time, weight, subject, type, stack);
        return trace.isTruncated() ? decoded.truncated() : decoded;
    }

    private static StackTraceElement element(RecordedFrame frame) {
        return new StackTraceElement(
                frame.getMethod().getType().getName(), frame.getMethod().getName(), null, frame.getLineNumber());
    }
}
