package dev.sonde.source.portable;

import dev.sonde.sample.Metric;
import dev.sonde.source.EventSource;
import dev.sonde.store.SampleCollector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has Flight Recorder record one metric's events while that has collectors. */
abstract class JfrSource implements EventSource {
    private final Metric metric;
    private final PortableSampler sampler;
    private @Nullable JfrStreamThread stream;

    JfrSource(Metric metric, PortableSampler sampler) {
        this.metric = metric;
        this.sampler = sampler;
    }

    abstract JfrEventMapper newMapper();

    @Override
    public void serve(List<SampleCollector> collectors) {
        boolean wanted = !EventSource.collectorsOf(metric, collectors).isEmpty();
        if (stream != null && !wanted) {
            stream.finish();
            stream = null;
        } else if (stream == null && wanted) {
            JfrStreamThread next = sampler.stream(metric, newMapper());
            next.awaitRecording();
            stream = next;
        }
    }

    @Nullable
    JfrStreamThread stream() {
        return stream;
    }
}
