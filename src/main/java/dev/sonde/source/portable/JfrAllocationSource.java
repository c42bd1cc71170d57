package dev.sonde.source.portable;

import dev.sonde.sample.Metric;
import dev.sonde.source.EventSource;
import dev.sonde.store.SampleCollector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has Flight Recorder sample allocations while they have collectors. */
final class JfrAllocationSource implements EventSource {
    private final PortableSampler sampler;
    private @Nullable JfrStreamThread stream;

    JfrAllocationSource(PortableSampler sampler) {
        this.sampler = sampler;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        boolean wanted = !EventSource.collectorsOf(Metric.ALLOC, collectors).isEmpty();
        if (stream != null && !wanted) {
            stream.finish();
            stream = null;
        } else if (stream == null && wanted) {
            JfrStreamThread next = sampler.stream(Metric.ALLOC, new AllocationEvents());
            next.awaitRecording();
            stream = next;
        }
    }

    @Nullable
    JfrStreamThread stream() {
        return stream;
    }
}
