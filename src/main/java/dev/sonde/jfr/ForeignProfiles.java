package dev.sonde.jfr;

import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Loss;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Gathers profiles from the chunks of the JDK and of async-profiler. */
final class ForeignProfiles {
    private static final int MOST_SENTENCES = 10;

    private final Map<Metric, Draft> drafts = new EnumMap<>(Metric.class);
    private final ActiveSettings settings = new ActiveSettings();
    private final Reading reading;
    private boolean hasWall;
    private long lost;
    private long start = Long.MAX_VALUE;
    private long end = Long.MIN_VALUE;

    ForeignProfiles(Reading reading) {
        this.reading = reading;
    }

    void read(Chunk chunk) throws IOException {
        Header header = chunk.header;
        start = Math.min(start, header.startNanos());
        end = Math.max(end, header.startNanos() + Math.max(0, header.nanos()));
        try {
            settings.read(chunk);
        } catch (Fault fault) {
            reading.note(fault);
        }
        if (chunk.hasEvents("jdk.OldObjectSample") || chunk.hasEvents("profiler.LiveObject")) {
            drafts.remove(Metric.LIVE); // each dump lists the survivors again
        }
        hasWall |= chunk.hasEvents("jdk.NativeMethodSample") || chunk.type(ForeignEvents.ASYNC_ONLY) != null;
        new ForeignEvents(chunk, reading, settings, this).read();
    }

    void add(Metric metric, Event event, Row source) throws IOException {
        reading.countSample();
        draft(metric).add(event, source);
        end = Math.max(end, event.epochNanos()); // the header of a chunk that was not finished ends too early
    }

    void lose(long samples) {
        lost = Math.min(lost + samples, Integer.MAX_VALUE);
    }

    void warn(Metric metric, String sentence) {
        addOnce(draft(metric).warnings, sentence);
    }

    void note(Metric metric, String sentence) {
        addOnce(draft(metric).notes, sentence);
    }

    private static void addOnce(List<String> sentences, String sentence) {
        if (sentences.size() < MOST_SENTENCES && !sentences.contains(sentence)) {
            sentences.add(sentence);
        }
    }

    private Draft draft(Metric metric) {
        return drafts.computeIfAbsent(metric, _ -> new Draft());
    }

    /** In the order of {@link Metric}, so cpu is first. */
    List<Dataset> finish() {
        if (!hasWall) {
            drafts.remove(Metric.WALL); // it would be a copy of the CPU profile
        }
        if (lost > 0) {
            Draft cpu = draft(Metric.CPU);
            cpu.losses.put(Loss.RING_FULL, (long) ((double) lost * cpu.meanWeight()));
            cpu.notes.add("The lost samples are those that the JDK's CPU-time sampler reported as lost.");
        }
        List<Dataset> profiles = new ArrayList<>();
        drafts.forEach((metric, draft) -> {
            if (!draft.events.isEmpty()) {
                Instant first = Instant.ofEpochSecond(0, start);
                Duration duration = Duration.between(first, Instant.ofEpochSecond(0, Math.max(start, end)));
                profiles.add(draft.finish(metric, draft.meanWeight(), first, duration));
            }
        });
        return profiles;
    }
}
