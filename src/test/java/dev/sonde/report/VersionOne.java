package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the files named version-1 hold, with every name that this version can save. So it must never change. */
public final class VersionOne {
    private static final long START = 1_767_323_045_000_000_006L;
    private static final Frame MAIN = Frame.method("app.Main", "main", "([Ljava/lang/String;)V", 12, Kind.INTERPRETED);
    private static final Frame INIT = Frame.method("app.Café", "<init>", "()V", 30, Kind.COMPILED);
    private static final Origin WORKER =
            new Origin(21, "wörker \"1\"", Thread.State.RUNNABLE, Map.of("route", "/a,b=c", "tier", ""));
    private static final List<Flaw> FLAWS = List.of(
            Flaw.OLD_CODE,
            Flaw.COARSE,
            Flaw.FOLDED,
            Flaw.NATIVE_GAP,
            Flaw.SWITCHING,
            Flaw.UNSEEN,
            Flaw.COOPERATIVE,
            Flaw.UNREACHED,
            Flaw.HALTED,
            Flaw.RETAKEN,
            Flaw.BROKEN);

    private VersionOne() {}

    /** A profile of each metric, CPU time first. */
    public static List<ProfileData> profiles() {
        TestProfiles make = new TestProfiles();
        Stack java = make.stack(MAIN, INIT, Frame.method("app.Main$Job", "size", "()I", 31, Kind.INLINED));
        Stack kernel = make.stack(
                Frame.TRUNCATED, Frame.function("read", Kind.NATIVE), Frame.function("vfs_read", Kind.KERNEL));
        Stack bytes = make.stack(MAIN, INIT, Frame.function("byte[]", Kind.TYPE));
        Stack monitor = make.stack(MAIN, Frame.PINNED, Frame.function("app.Main$Job", Kind.TYPE));
        Origin collector = new Origin(-4711, "GC Thread#0", Thread.State.RUNNABLE, Map.of());
        Origin parked = new Origin(22, "parked", Thread.State.WAITING, Map.of());
        Origin blocked = new Origin(23, "blocked", Thread.State.BLOCKED, Map.of());
        List<Event> cpu = new ArrayList<>(List.of(
                new Event(java, 2 * MS + 250, 2, START + 1, WORKER, Flaw.NONE),
                new Event(kernel, 3 * MS - 250, 3, START + 2, collector, Flaw.TRUNCATED)));
        FLAWS.forEach(flaw -> cpu.add(new Event(make.stack(MAIN), MS, 1, START + cpu.size() * MS, WORKER, flaw)));
        return List.of(
                profile(Metric.CPU, cpu),
                profile(Metric.WALL, List.of(new Event(java, 7 * MS, 7, START + 3, parked, Flaw.NONE))),
                profile(Metric.ALLOC, List.of(new Event(bytes, 524_301, 2, START + 4, WORKER, Flaw.NONE))),
                profile(Metric.LIVE, List.of(new Event(bytes, 4096, 1, START + 5, WORKER, Flaw.NONE))),
                profile(Metric.LOCK, List.of(new Event(monitor, 3 * MS, 3, START + 6, blocked, Flaw.NONE))));
    }

    private static ProfileData profile(Metric metric, List<Event> events) {
        Provenance provenance = new Provenance(
                Map.of(Loss.RING_FULL, MS, Loss.HANDLER_BUSY, 2L, Loss.KERNEL_HIDDEN, 3L, Loss.UNCLOCKED, 4L),
                List.of("A warning."),
                List.of("A note.", "Another."),
                new OutOfScopeWork(0.625, "pool-* (20 ms)"),
                OwnCode.UNKNOWN);
        return new ProfileData(
                metric, MS, Instant.ofEpochSecond(0, START), Duration.ofSeconds(2, 1), events, provenance);
    }
}
