package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.model.ClassNames;
import dev.sonde.sample.Metric;
import dev.sonde.thread.PlatformThreads;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/** Flight Recorder's allocation samples. */
public final class AllocationEvents implements JfrEventMapper {
    private final JfrSampleFactory samples = new JfrSampleFactory();
    private final Set<Long> sampled = new HashSet<>();
    private final long firstNewId = LabelRegistry.nextThreadId();

    @Override
    public String event() {
        return "jdk.ObjectAllocationSample";
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("throttle", "2000/s", "stackTrace", "true");
    }

    @Override
    public void take(RecordedEvent event, long time, Consumer<DecodedSample> out) {
        RecordedThread thread = event.getThread();
        if (thread == null
                || event.getStackTrace() == null
                || PlatformThreads.isFlightRecorders(String.valueOf(thread.getJavaName()))) {
            return;
        }
        // An older thread's first sample weighs all that it has ever allocated, also before the recording.
        if (!thread.isVirtual() && thread.getJavaThreadId() < firstNewId && sampled.add(thread.getJavaThreadId())) {
            return;
        }
        String type = ClassNames.readableType(event.getClass("objectClass").getName());
        out.accept(samples.of(Metric.ALLOC, time, event.getLong("weight"), thread, type, event.getStackTrace()));
    }
}
