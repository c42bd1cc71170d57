package dev.sonde.recording;

import dev.sonde.catalog.Application;
import dev.sonde.config.RecordingConfig;
import dev.sonde.core.EngineKind;
import dev.sonde.core.Promise;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.source.Sampler;
import dev.sonde.store.ConsumerThread;
import dev.sonde.store.Counters;
import dev.sonde.store.SampleCollector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the recordings of one sampler from their preparation to their last profile. Unless a method says otherwise, the
 * caller must have the sampler to itself.
 */
final class RecordingManager {
    /** An ended recording that nobody has asked for by then is finished unasked. */
    private static final long UNCLAIMED_NANOS = 10_000_000;

    /** Runs work on a metric's samples with the sampler to itself, and waits for it. */
    interface Exclusion {
        ProfileData call(Metric metric, Supplier<ProfileData> work);
    }

    private static final class Entry {
        final Recording recording;
        final SampleCollector collector;

        /** It stays listed until dropping it has worked, which on a full heap it may not. */
        boolean isDropped;

        Entry(Recording recording, SampleCollector collector) {
            this.recording = recording;
            this.collector = collector;
        }
    }

    private final Sampler sampler;
    private final Exclusion exclusively;
    private final List<Entry> entries = new CopyOnWriteArrayList<>();

    RecordingManager(Sampler sampler, Exclusion exclusively) {
        this.sampler = sampler;
        this.exclusively = exclusively;
    }

    Sampler sampler() {
        return sampler;
    }

    /** Has the samples taken, but none counts until the recording begins. */
    Recording prepare(RecordingConfig config, @Nullable ConsumerThread consumer) {
        SampleCollector collector = new SampleCollector(config, sampler.prepare(config), sampler.epoch(), consumer);
        Entry entry = new Entry(new Recording(this, collector, consumer), collector);
        entries.add(entry);
        try {
            sampler.add(collector);
            sampler.adjust();
            collector.open(sampler.counters());
            if (consumer != null) {
                consumer.start();
            }
        } catch (RuntimeException | Error e) {
            drop(entry);
            throw e;
        }
        return entry.recording;
    }

    /** The same for one that needs nothing new of the sources. Any thread may call it. */
    Recording join(RecordingConfig config, EngineKind engine) {
        SampleCollector collector = new SampleCollector(config, engine, sampler.epoch(), null);
        Recording recording = new Recording(this, collector, null);
        collector.open(sampler.counters());
        entries.add(new Entry(recording, collector));
        sampler.add(collector);
        return recording;
    }

    /** What a recording holds up to these counters' time. Any thread may call it. */
    ProfileData snapshot(Recording recording, Counters counters) {
        return exclusively.call(recording.config().metric(), () -> {
            SampleCollector collector = recording.collector();
            return collector == null ? recording.result() : profile(collector, counters);
        });
    }

    /** The last profile of a recording that has ended. Any thread may call it. */
    ProfileData awaitResult(Recording recording) {
        return exclusively.call(recording.config().metric(), () -> {
            for (Entry entry : entries) {
                if (entry.recording.equals(recording)) {
                    finish(entry);
                }
            }
            return recording.result();
        });
    }

    private ProfileData profile(SampleCollector collector, Counters counters) {
        ProfileData data = collector.profile(counters, sampler.complete(collector, counters.time()));
        String app = collector.config().app();
        return app != null ? data.withApp(app) : data.with(data.provenance().with(Application.ownCodeIn(data)));
    }

    private void finish(Entry entry) {
        try {
            if (!entry.isDropped) {
                entry.recording.finish(profile(entry.collector, entry.recording.closingCounters()));
            }
        } catch (RuntimeException | Error e) {
            // While the heap is full, the samples are kept for the next attempt.
            if (!(Promise.unwrapped(e) instanceof OutOfMemoryError)) {
                drop(entry);
            }
            throw e;
        }
        drop(entry);
    }

    private void drop(Entry entry) {
        entry.isDropped = true;
        try {
            sampler.remove(entry.collector);
            entry.collector.close();
            sampler.adjust();
            entries.remove(entry);
        } catch (RuntimeException | Error e) {
            sampler.failed(e);
        }
    }

    /**
     * Moves the windows on, and finishes the recordings that nobody has asked for.
     *
     * @param metric the one whose samples are complete up to this time, or null for all
     */
    void tend(@Nullable Metric metric, long completeUpTo) {
        for (Entry entry : entries) {
            SampleCollector collector = entry.collector;
            boolean isComplete = metric == null || metric == collector.config().metric();
            if (entry.isDropped || (isComplete && collector.scope().end() < completeUpTo - UNCLAIMED_NANOS)) {
                finish(entry);
            } else if (collector.isSliceDue(System.nanoTime())) {
                collector.beginSlice(sampler.counters());
            }
        }
    }
}
