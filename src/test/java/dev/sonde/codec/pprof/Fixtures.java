package dev.sonde.codec.pprof;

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
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

public final class Fixtures {
    public static final long START = 1_767_323_045_000_000_001L;

    private Fixtures() {}

    /** Three samples that weigh 3,000, 1,000 and 0, with all that a sample can hold. */
    public static ProfileData rich(Metric metric) {
        TestProfiles make = new TestProfiles();
        Frame main = Frame.method("acme.Main", "main", "([Ljava/lang/String;)V", 7, Kind.INTERPRETED);
        Stack parsing = make.stack(
                main,
                Frame.method("acme.Parser", "parse", "()V", 20, Kind.COMPILED),
                Frame.method("acme.Parser$Lexer", "next", "()I", 31, Kind.INLINED));
        Stack writing = make.stack(
                Frame.TRUNCATED,
                Frame.method("a#b", "c.d(é", "(J)V", Frame.NO_LINE, Kind.INLINED),
                Frame.function("std::vector<int>::push_back", Kind.NATIVE),
                Frame.function("vfs_write", Kind.KERNEL));
        Origin worker = new Origin(41, "worker 1", Thread.State.RUNNABLE, Map.of("route", "/search"));
        Origin odd = new Origin(-1, "", Thread.State.BLOCKED, Map.of("thread.name", "mine", "label.x", "", "", "\n"));
        List<Event> events = List.of(
                new Event(parsing, 3000, 3, START + 5, worker, Flaw.NONE),
                new Event(writing, 1000, 1, START + 6, odd, Flaw.TRUNCATED),
                new Event(parsing, 0, 1, START + 7, Origin.UNKNOWN, Flaw.RETAKEN));
        Provenance provenance = new Provenance(Map.of(Loss.RING_FULL, 2000L), List.of("Beware."), List.of("A\nnote."));
        long interval = 1000L + metric.toString().length();
        return new ProfileData(
                metric, interval, Instant.ofEpochSecond(0, START), Duration.ofSeconds(2), events, provenance);
    }
}
