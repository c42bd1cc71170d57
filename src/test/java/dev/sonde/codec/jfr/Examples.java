package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Profiles to write, and a form in which two can be compared. */
final class Examples {
    static final long MS = TestProfiles.MS;
    static final Instant START = Instant.parse("2026-01-02T03:04:05.000000006Z");

    private Examples() {}

    static List<ProfileData> allMetrics() {
        TestProfiles make = new TestProfiles();
        Frame main = Frame.method("app.Main", "main", "([Ljava/lang/String;)V", 7, Kind.INTERPRETED);
        Frame work = Frame.method("app.Main$Job", "work", "(I)J", 42, Kind.COMPILED);
        Frame bare = Frame.method("app.Bare", "run", "", -1, Kind.INLINED);
        Stack deep = make.stack(
                Frame.TRUNCATED, bare, Frame.function("write", Kind.NATIVE), Frame.function("vfs_write", Kind.KERNEL));
        Stack busy = make.stack(main, work);
        Stack bytes = make.stack(main, work, Frame.function("byte[]", Kind.TYPE));
        Stack monitor = make.stack(main, Frame.PINNED, Frame.function("app.Main$Job", Kind.TYPE));
        Stack lock = make.stack(main, Frame.function("java.util.concurrent.locks.ReentrantLock", Kind.TYPE));
        Origin worker = new Origin(21, "wörker", Thread.State.RUNNABLE, Map.of("route", "/a,b=c", "user", "7"));
        Origin gc = new Origin(-4711, "GC Thread#0", Thread.State.RUNNABLE, Map.of());
        Origin blocked = new Origin(22, "blocked", Thread.State.BLOCKED, Map.of());
        Origin parked = new Origin(23, "parked", Thread.State.WAITING, Map.of());
        long time = START.getEpochSecond() * 1_000_000_000 + 1_000_001;
        return List.of(
                profile(
                        Metric.CPU,
                        new Event(busy, 30 * MS - 5, 29, time, worker, Flaw.NONE),
                        new Event(busy, 5, 1, time + 1, worker, Flaw.RETAKEN),
                        new Event(deep, 10 * MS, 1, time + 2, gc, Flaw.TRUNCATED)),
                profile(Metric.WALL, new Event(make.stack(main), 7 * MS, 7, time, parked, Flaw.NONE)),
                profile(Metric.ALLOC, new Event(bytes, 524_301, 2, time, worker, Flaw.NONE)),
                profile(Metric.LIVE, new Event(bytes, 4096, 1, time, worker, Flaw.NONE)),
                profile(
                        Metric.LOCK,
                        new Event(monitor, 3 * MS, 3, time, blocked, Flaw.NONE),
                        new Event(lock, 2 * MS, 2, time, parked, Flaw.NONE)));
    }

    static ProfileData profile(Metric metric, Event... events) {
        Provenance provenance = new Provenance(Map.of(Loss.RING_FULL, 3 * MS), List.of("Beware."), List.of("A note."));
        return new ProfileData(metric, MS, START, Duration.ofSeconds(2, 1), List.of(events), provenance);
    }

    static byte[] bytes(List<ProfileData> profiles) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        JfrWriter.write(profiles, out);
        return out.toByteArray();
    }

    static Path file(byte[] bytes) throws IOException {
        return Files.write(Scratch.folder().resolve("profile.jfr"), bytes);
    }

    static Path file(List<ProfileData> profiles) throws IOException {
        return file(bytes(profiles));
    }

    /** Stacks are equal only within one table. */
    static List<Object> content(List<ProfileData> profiles) {
        List<Object> parts = new ArrayList<>();
        for (ProfileData data : profiles) {
            parts.add(data.with(List.of()));
            data.events().forEach(event -> parts.add(content(event)));
        }
        return parts;
    }

    static List<Object> content(Event event) {
        return List.of(event.frames(), event.weight(), event.count(), event.epochNanos(), event.origin(), event.flaw());
    }
}
