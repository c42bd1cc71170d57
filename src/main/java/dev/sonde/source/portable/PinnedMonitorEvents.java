package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.model.ClassNames;
import dev.sonde.sample.Metric;
import java.util.Map;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/**
 * The waits for monitors of the virtual threads that the rounds cannot find. Flight Recorder has no event for a wait
 * that unmounts its thread, as one for any other lock does, and from JDK 24 one for a monitor too.
 */
public final class PinnedMonitorEvents implements JfrEventMapper {
    private final JfrSampleFactory samples = new JfrSampleFactory();

    /** Whether virtual threads stay mounted while they wait for monitors. */
    public static boolean areUsual() {
        return Runtime.version().feature() < 24;
    }

    @Override
    public String event() {
        return "jdk.JavaMonitorEnter";
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("threshold", "20 us", "stackTrace", "true");
    }

    @Override
    public void take(RecordedEvent event, long time, Consumer<DecodedSample> out) {
        RecordedThread thread = event.getThread();
        RecordedClass monitor = event.getClass("monitorClass");
        if (thread != null
                && monitor != null
                && event.getStackTrace() != null
                && thread.isVirtual()
                && LabelRegistry.threadOf(thread.getJavaThreadId()) == null) {
            String type = ClassNames.readableType(monitor.getName());
            long waited = event.getDuration().toNanos();
            out.accept(samples.of(Metric.LOCK, time, waited, thread, type, event.getStackTrace()));
        }
    }
}
