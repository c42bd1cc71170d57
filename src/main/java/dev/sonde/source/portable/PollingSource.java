package dev.sonde.source.portable;

import dev.sonde.sample.Metric;
import dev.sonde.source.EventSource;
import dev.sonde.store.SampleCollector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Polls threads for one metric, on a thread that lives as long as that has collectors. */
final class PollingSource implements EventSource {
    private final Metric metric;
    private final PortableSampler sampler;
    private @Nullable PollingThread thread;

    PollingSource(Metric metric, PortableSampler sampler) {
        this.metric = metric;
        this.sampler = sampler;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        List<SampleCollector> own = EventSource.collectorsOf(metric, collectors);
        if (thread != null) {
            thread.serve(own);
        } else if (!own.isEmpty()) {
            PollingThread next = new PollingThread(metric, own, sampler);
            next.begin();
            thread = next;
        }
        if (own.isEmpty()) {
            thread = null;
        }
    }

    /** Null while it has no collectors. */
    @Nullable
    PollingThread thread() {
        return thread;
    }

    /** Null unless Flight Recorder was asked for. */
    @Nullable
    JfrStreamThread stream() {
        return thread == null ? null : thread.stream();
    }
}
