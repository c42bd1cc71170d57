package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.Loss;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a chunk that Sonde wrote, from its own events and fields. */
final class OwnProfiles {
    static final int VERSION = 2;
    static final String PROFILE = "sonde.Profile";
    static final String REMARK = "sonde.Remark";

    static final String SAMPLE = "sonde.Sample";

    private static final Set<String> EVENTS = Set.of(PROFILE, REMARK, SAMPLE);

    /** There, the viewers' events end in the fields of a sample. */
    private static final Set<String> EVENTS_OF_VERSION_1 = Set.of(
            PROFILE,
            REMARK,
            "sonde.LightSample",
            "jdk.ExecutionSample",
            "profiler.WallClockSample",
            "jdk.ObjectAllocationSample",
            "jdk.OldObjectSample",
            "jdk.JavaMonitorEnter",
            "jdk.ThreadPark");

    private record Part(JfrRecord source, long interval, Instant start, Duration duration, ProfileBuilder draft) {}

    private final Chunk chunk;
    private final FileState reading;
    private final Frames frames;
    private final Origins origins;
    private final Map<Metric, Part> parts = new LinkedHashMap<>();
    private final LongMap<Metric> metrics = new LongMap<>();
    private final LongMap<Thread.State> states = new LongMap<>();
    private final LongMap<Flaw> flaws = new LongMap<>();

    private OwnProfiles(Chunk chunk, FileState reading) {
        this.chunk = chunk;
        this.reading = reading;
        frames = new Frames(chunk, reading);
        origins = new Origins(reading);
    }

    static List<ProfileData> read(Chunk chunk, FileState reading) throws IOException {
        OwnProfiles own = new OwnProfiles(chunk, reading);
        try {
            chunk.events(chunk.type(SAMPLE) != null ? EVENTS : EVENTS_OF_VERSION_1, own::visit);
        } catch (CorruptChunkException fault) {
            reading.note(fault);
        }
        List<ProfileData> profiles = new ArrayList<>();
        own.parts.forEach((metric, part) -> {
            long stored = part.source().number("samples");
            int found = part.draft().events.size();
            if (found != stored) {
                reading.note(part.source()
                        .fault("the " + metric + " profile has " + Units.count(found) + " of its " + Units.count(stored)
                                + " samples"));
            }
            profiles.add(part.draft().finish(metric, part.interval(), part.start(), part.duration()));
        });
        return profiles;
    }

    private void visit(JfrRecord event) throws IOException {
        switch (event.typeName()) {
            case PROFILE -> profile(event);
            case REMARK -> remark(event);
            default -> {
                if (event.number("sondeMetric") != 0) { // otherwise a repeat, for viewers that count
                    sample(event);
                }
            }
        }
    }

    private void profile(JfrRecord event) throws IOException {
        long version = event.atLeast(1, "version");
        if (version > VERSION) {
            throw new IOException("a newer Sonde saved it, in version " + version + " of the format, and this one reads"
                    + " up to version " + VERSION + ". Upgrade Sonde");
        }
        Metric metric = constant(Metric.class, event, "metric");
        try {
            Instant start = Instant.parse(event.text("start"));
            Duration duration = Duration.between(start, start.plus(Duration.parse(event.text("length"))));
            parts.putIfAbsent(
                    metric, new Part(event, event.atLeast(1, "interval"), start, duration, new ProfileBuilder()));
        } catch (DateTimeException | ArithmeticException e) {
            throw event.fault("a profile's start or length is not a time");
        }
    }

    private void remark(JfrRecord event) throws IOException {
        ProfileBuilder draft = draft(event, constant(Metric.class, event, "metric"));
        switch (event.text("kind")) {
            case "warning" -> draft.warnings.add(event.text("text"));
            case "note" -> draft.notes.add(event.text("text"));
            case "own" -> draft.own.add(event.text("text"));
            case "spans" -> draft.spans.add(event.text("text"));
            case "strays" -> draft.outOfScope = outOfScope(event);
            case "loss" -> draft.losses.put(constant(Loss.class, event, "text"), event.atLeast(0, "weight"));
            default -> throw event.fault("a remark is of no known kind");
        }
    }

    private static OutOfScopeWork outOfScope(JfrRecord event) throws IOException {
        try {
            return OutOfScopeWork.parse(event.text("text"));
        } catch (NumberFormatException e) {
            throw event.fault("the share of work outside the task is not a number from 0 to 1");
        }
    }

    private void sample(JfrRecord event) throws IOException {
        reading.countSample();
        Stack stack = frames.trace(event);
        if (stack == null && event.number("stackTrace") != 0) {
            reading.note(event.fault("a sample's stack trace is missing"));
            stack = reading.stacks.call(null, Frames.NO_STACK);
        }
        if (event.number("sondeType") != 0) {
            stack = reading.stacks.call(stack, Frame.function(event.text("sondeType"), Kind.TYPE));
        }
        if (stack == null) {
            throw event.fault("a sample has no stack");
        }
        Event sample = new Event(
                stack,
                event.number("sondeWeight"),
                event.number("sondeCount"),
                chunk.header.toEpochNanos(event.number(event.has("allocationTime") ? "allocationTime" : "startTime")),
                origins.of(event, remembered(states, Thread.State.class, event, "sondeState")),
                remembered(flaws, Flaw.class, event, "sondeFlaw"));
        draft(event, remembered(metrics, Metric.class, event, "sondeMetric")).add(sample, event);
    }

    private ProfileBuilder draft(JfrRecord event, Metric metric) throws IOException {
        Part part = parts.get(metric);
        if (part == null) {
            throw event.fault("an event belongs to a profile that the file does not describe");
        }
        return part.draft();
    }

    private static <E extends Enum<E>> E remembered(LongMap<E> known, Class<E> type, JfrRecord event, String field)
            throws IOException {
        long key = event.number(field);
        E value = known.get(key);
        if (value == null) {
            value = constant(type, event, field);
            known.put(key, value);
        }
        return value;
    }

    private static <E extends Enum<E>> E constant(Class<E> type, JfrRecord event, String field) throws IOException {
        String name = event.text(field);
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw event.fault("'" + JshellValueLimit.clipped(name, 40) + "' is no " + type.getSimpleName()
                    + " that this Sonde knows. If a newer one saved the file, upgrade");
        }
    }
}
