package dev.sonde.portable;

import dev.sonde.label.Roster;
import dev.sonde.sample.Metric;
import dev.sonde.store.ClassNames;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;

/** Flight Recorder's allocation samples. */
public final class AllocationEvents implements Translation {
    private final RecordedGlimpses glimpses = new RecordedGlimpses();
    private final Set<Long> sampled = new HashSet<>();
    private final long firstNewId = Roster.nextThreadId();

    @Override
    public String event() {
        return "jdk.ObjectAllocationSample";
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("throttle", "2000/s", "stackTrace", "true");
    }

    @Override
    public void take(RecordedEvent event, long time, Consumer<Glimpse> out) {
        RecordedThread thread = event.getThread();
        if (thread == null || event.getStackTrace() == null) {
            return;
        }
        // An older thread's first sample weighs all that it has ever allocated, also before the recording.
        if (!thread.isVirtual() && thread.getJavaThreadId() < firstNewId && sampled.add(thread.getJavaThreadId())) {
            return;
        }
        String type = ClassNames.readableType(event.getClass("objectClass").getName());
        out.accept(glimpses.of(Metric.ALLOC, time, event.getLong("weight"), thread, type, event.getStackTrace()));
    }
}
