package dev.sonde.source.portable;

import dev.sonde.sample.Metric;
import dev.sonde.store.SampleCollector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has Flight Recorder follow sampled objects while they have collectors. */
final class JfrLiveSource extends JfrSource {
    /** What the heap held when each began. */
    private final Map<SampleCollector, Long> baselines = new HashMap<>();

    private OldObjectSamples objects = new OldObjectSamples();
    private boolean isCatchingUp;

    JfrLiveSource(PortableSampler sampler) {
        super(Metric.LIVE, sampler);
    }

    @Override
    JfrEventMapper newMapper() {
        objects = new OldObjectSamples();
        isCatchingUp = false;
        return objects;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        super.serve(collectors);
        baselines.keySet().retainAll(collectors);
        for (SampleCollector collector : collectors) {
            if (collector.config().metric() == Metric.LIVE) {
                baselines.putIfAbsent(collector, objects.heapBytes());
            }
        }
    }

    /** After a collection for the sake of a new collector. */
    void begin(SampleCollector collector) {
        String obstacle = objects.obstacle();
        if (obstacle != null) {
            throw new UnsupportedOperationException(obstacle);
        }
        baselines.put(collector, objects.heapBytes());
    }

    /** The time of the last list. Has another taken if a collector has ended since, and nobody has asked for it. */
    long completeUpTo(long time, List<SampleCollector> collectors) {
        boolean isDue = hasAnyEnded(collectors, objects.collectedAt(), time);
        JfrStreamThread stream = stream();
        if (isDue && !isCatchingUp && stream != null) {
            stream.catchUpLater();
        }
        isCatchingUp = isDue;
        long listed = objects.completeAt();
        return hasAnyEnded(collectors, listed, time) ? listed : time;
    }

    private static boolean hasAnyEnded(List<SampleCollector> collectors, long after, long before) {
        return collectors.stream()
                .anyMatch(collector -> collector.config().metric() == Metric.LIVE
                        && collector.scope().end() > after
                        && collector.scope().end() < before);
    }

    void handOver(SampleCollector collector) {
        collector.replaceSamples(
                objects.since(collector.scope().start(), baselines.getOrDefault(collector, objects.heapBytes())));
    }
}
