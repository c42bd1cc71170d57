package dev.sonde.codec.pprof;

import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Writes pprof. Nothing refers to what comes after it, so any beginning of the file is a profile too. */
public final class PprofWriter {
    private static final int BUFFER = 1 << 20;

    private final OutputStream out;
    private final ProtoWriter pending = new ProtoWriter();
    private final TableWriter tables = new TableWriter(pending);
    private final Map<Origin, ProtoWriter> origins = new HashMap<>();
    private final ProtoWriter sample = new ProtoWriter();
    private final ProtoWriter part = new ProtoWriter();

    private PprofWriter(OutputStream out) {
        this.out = out;
    }

    /** Writes profiles of different metrics. */
    public static void write(List<ProfileData> profiles, OutputStream out) throws IOException {
        try (FastGzip gzip = new FastGzip(out)) {
            PprofWriter writer = new PprofWriter(gzip);
            writer.header(profiles);
            for (int i = 0; i < profiles.size(); i++) {
                writer.samples(profiles.get(i), i, profiles.size());
            }
            writer.pending.writeTo(gzip);
            gzip.finish();
        }
    }

    private void header(List<ProfileData> profiles) {
        Instant start = profiles.getFirst().start();
        Instant end = start;
        for (ProfileData data : profiles) {
            Metric metric = data.metric();
            type(Schema.SAMPLE_TYPE, SampleTypes.counts(metric).getFirst(), SampleTypes.COUNT);
            type(Schema.SAMPLE_TYPE, SampleTypes.name(metric), SampleTypes.unit(metric));
            Instant last = data.start().plus(data.duration());
            start = data.start().isBefore(start) ? data.start() : start;
            end = last.isAfter(end) ? last : end;
        }
        ProfileData first = profiles.getFirst();
        type(Schema.PERIOD_TYPE, SampleTypes.period(first.metric()), SampleTypes.unit(first.metric()));
        pending.number(Schema.PERIOD, first.interval())
                .number(Schema.DEFAULT_TYPE, tables.string(SampleTypes.name(first.metric())))
                .number(Schema.TIME, Instant.EPOCH.until(start, ChronoUnit.NANOS))
                .number(Schema.DURATION, TimeUnit.NANOSECONDS.convert(Duration.between(start, end)));
        for (ProfileData data : profiles) {
            Comments.of(data).forEach(line -> pending.number(Schema.COMMENT, tables.string(line)));
        }
        tables.writeMappings();
    }

    private void type(int field, String name, String unit) {
        part.clear().number(Schema.TYPE_NAME, tables.string(name)).number(Schema.TYPE_UNIT, tables.string(unit));
        pending.message(field, part);
    }

    /** Each sample must spell out its stack. Those of one stack go together, so that gzip finds the repeats. */
    private void samples(ProfileData data, int place, int places) throws IOException {
        SamplesByStack sorted = new SamplesByStack(data.events());
        ProtoWriter locations = new ProtoWriter();
        int row = 0;
        for (int stack = 0; stack < sorted.stacks().size(); stack++) {
            tables.pack(sorted.stacks().get(stack), locations.clear());
            for (; row < sorted.end(stack); row++) {
                sample(sorted.event(stack, row), locations, place, places);
            }
        }
    }

    private void sample(Event event, ProtoWriter locations, int place, int places) throws IOException {
        sample.clear().message(Schema.SAMPLE_LOCATIONS, locations);
        part.clear();
        for (int i = 0; i < places; i++) {
            part.varint(i == place ? event.count() : 0).varint(i == place ? event.weight() : 0);
        }
        sample.message(Schema.SAMPLE_VALUES, part).append(origins.computeIfAbsent(event.origin(), this::labels));
        if (event.flaw() != Flaw.NONE) {
            label(sample, LabelKeys.FLAW, event.flaw().name());
        }
        label(sample, LabelKeys.TIMESTAMP, event.epochNanos());
        if (pending.message(Schema.SAMPLE, sample).size() >= BUFFER) {
            pending.writeTo(out);
            pending.clear();
        }
    }

    private ProtoWriter labels(Origin origin) {
        ProtoWriter labels = new ProtoWriter();
        if (origin.state() != Thread.State.RUNNABLE || origin.threadId() != 0) {
            label(labels, LabelKeys.THREAD_STATE, origin.state().name());
        }
        if (!origin.threadName().isEmpty()) {
            label(labels, LabelKeys.THREAD_NAME, origin.threadName());
        }
        label(labels, LabelKeys.THREAD_ID, origin.threadId());
        new TreeMap<>(origin.labels()).forEach((key, value) -> label(labels, LabelKeys.escaped(key), value));
        return labels;
    }

    private void label(ProtoWriter owner, String key, String value) {
        part.clear().number(Schema.LABEL_KEY, tables.string(key)).number(Schema.LABEL_TEXT, tables.string(value));
        owner.message(Schema.SAMPLE_LABEL, part);
    }

    private void label(ProtoWriter owner, String key, long value) {
        if (value != 0) {
            part.clear().number(Schema.LABEL_KEY, tables.string(key)).number(Schema.LABEL_NUMBER, value);
            owner.message(Schema.SAMPLE_LABEL, part);
        }
    }
}
