package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.Loss;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Gathers profiles from the chunks of the JDK and of async-profiler. */
final class ForeignProfiles {
    private static final int MAX_SENTENCES = 10;

    final NativeBlocks blocks = new NativeBlocks();

    private final Map<Metric, ProfileBuilder> drafts = new EnumMap<>(Metric.class);
    private final ActiveSettings settings = new ActiveSettings();
    private final FileState reading;
    private boolean hasWall;
    private long lost;
    private long start = Long.MAX_VALUE;
    private long end = Long.MIN_VALUE;

    ForeignProfiles(FileState reading) {
        this.reading = reading;
    }

    void read(Chunk chunk) throws IOException {
        Header header = chunk.header;
        start = Math.min(start, header.startNanos());
        end = Math.max(end, header.startNanos() + Math.max(0, header.nanos()));
        try {
            settings.read(chunk);
        } catch (CorruptChunkException fault) {
            reading.note(fault);
        }
        if (chunk.hasEvents("jdk.OldObjectSample") || chunk.hasEvents("profiler.LiveObject")) {
            drafts.remove(Metric.LIVE); // each dump lists the survivors again
        }
        hasWall |= chunk.hasEvents("jdk.NativeMethodSample") || chunk.type(ForeignEvents.ASYNC_ONLY) != null;
        new ForeignEvents(chunk, reading, settings, this).read();
    }

    void add(Metric metric, Event event, JfrRecord source) throws IOException {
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
        if (sentences.size() < MAX_SENTENCES && !sentences.contains(sentence)) {
            sentences.add(sentence);
        }
    }

    private ProfileBuilder draft(Metric metric) {
        return drafts.computeIfAbsent(metric, _ -> new ProfileBuilder());
    }

    /** In the order of {@link Metric}, so cpu is first. */
    List<ProfileData> finish() {
        if (!hasWall) {
            drafts.remove(Metric.WALL); // it would be a copy of the CPU profile
        }
        if (lost > 0) {
            ProfileBuilder cpu = draft(Metric.CPU);
            cpu.losses.put(Loss.RING_FULL, (long) ((double) lost * cpu.meanWeight()));
            cpu.notes.add("The lost samples are those that the JDK's CPU-time sampler reported as lost.");
        }
        blocks.live().forEach(block -> draft(Metric.NATIVELIVE).add(block));
        List<ProfileData> profiles = new ArrayList<>();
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
