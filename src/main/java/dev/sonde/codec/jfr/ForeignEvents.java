package dev.sonde.codec.jfr;

import dev.sonde.model.ClassNames;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows what the events of the JDK and of async-profiler mean, and weighs those of one chunk. */
final class ForeignEvents {
    /** A type that only async-profiler's chunks describe. */
    static final String ASYNC_ONLY = "profiler.types.LogLevel";

    private static final String EXECUTION = "jdk.ExecutionSample";
    private static final String NATIVE = "jdk.NativeMethodSample";
    private static final String CPU_TIME = "jdk.CPUTimeSample";
    private static final String LOST = "jdk.CPUTimeSamplesLost";
    private static final String WALL = "profiler.WallClockSample";
    private static final String ALLOCATION = "jdk.ObjectAllocationSample";
    private static final String IN_TLAB = "jdk.ObjectAllocationInNewTLAB";
    private static final String OUTSIDE_TLAB = "jdk.ObjectAllocationOutsideTLAB";
    private static final String OLD = "jdk.OldObjectSample";
    private static final String LIVE = "profiler.LiveObject";
    private static final String MALLOC = "profiler.Malloc";
    private static final String FREE = "profiler.Free";
    private static final String MONITOR = "jdk.JavaMonitorEnter";
    private static final String PARK = "jdk.ThreadPark";
    private static final Set<String> EVENTS = Set.of(
            EXECUTION,
            NATIVE,
            CPU_TIME,
            LOST,
            WALL,
            ALLOCATION,
            IN_TLAB,
            OUTSIDE_TLAB,
            OLD,
            LIVE,
            MALLOC,
            FREE,
            MONITOR,
            PARK);

    private static final Set<String> CLOCKS = Set.of("", "cpu", "cpu-clock", "itimer", "ctimer", "wall");
    private static final long MS = 1_000_000;

    private final Chunk chunk;
    private final FileState reading;
    private final ActiveSettings settings;
    private final ForeignProfiles profiles;
    private final Frames frames;
    private final Origins origins;
    private final boolean async;
    private final Set<String> explained = new HashSet<>();

    ForeignEvents(Chunk chunk, FileState reading, ActiveSettings settings, ForeignProfiles profiles) {
        this.chunk = chunk;
        this.reading = reading;
        this.settings = settings;
        this.profiles = profiles;
        frames = new Frames(chunk, reading);
        origins = new Origins(reading);
        async = chunk.type(ASYNC_ONLY) != null;
    }

    void read() throws IOException {
        chunk.events(EVENTS, this::visit);
    }

    private void visit(JfrRecord event) throws IOException {
        switch (event.typeName()) {
            case EXECUTION -> {
                if (async) {
                    asyncSample(event);
                } else {
                    jdkSample(event);
                }
            }
            case NATIVE -> jdkWall(event);
            case CPU_TIME -> add(Metric.CPU, event, chunk.header.toNanos(event.number("samplingPeriod")), null);
            case LOST -> profiles.lose(Math.clamp(event.number("lostSamples"), 0, Integer.MAX_VALUE));
            case WALL -> asyncWall(event, event.atLeast(1, "samples"));
            case ALLOCATION -> allocationSample(event);
            case IN_TLAB ->
                allocation(event, event.number(event.number("tlabSize") > 0 ? "tlabSize" : "allocationSize"));
            case OUTSIDE_TLAB -> allocation(event, event.number("allocationSize"));
            case OLD -> oldObject(event);
            case LIVE -> liveObject(event);
            case MALLOC -> malloc(event);
            case FREE -> free(event);
            case MONITOR -> waitFor(frames.type(event, "monitorClass"), event, Thread.State.BLOCKED);
            default -> park(event);
        }
    }

    private void jdkSample(JfrRecord event) throws IOException {
        if (!chunk.hasEvents(CPU_TIME)) { // which has the same time, and that of native code too
            profiles.note(
                    Metric.CPU,
                    "The JDK's sampler looks at a few threads a period, and only while they run Java code. Each sample"
                            + " is taken as one period, so time in native code and in the VM is missing.");
            add(Metric.CPU, event, jdkPeriod(Metric.CPU, event), null);
        }
        jdkWall(event);
    }

    /** A thread in a native method may be running or blocked, so its time is not CPU time. */
    private void jdkWall(JfrRecord event) throws IOException {
        profiles.warn(
                Metric.WALL,
                "The JDK samples only threads in Java code or in native methods, and of the latter one a period."
                        + " Sleeping, parked and blocked threads are missing, and shares are rough.");
        add(Metric.WALL, event, jdkPeriod(Metric.WALL, event), null);
    }

    private long jdkPeriod(Metric metric, JfrRecord event) {
        long period = settings.amount(event.typeName().equals(NATIVE) ? NATIVE + "#period" : EXECUTION + "#period", 0);
        if (period == 0) {
            profiles.warn(
                    metric,
                    "The file does not give its sampling period, so a sample is taken as 20 ms. For right times,"
                            + " record with jdk.ActiveSetting enabled.");
        }
        return period == 0 ? 20 * MS : period;
    }

    /** Only async-profiler's wall clock gives a state. */
    private void asyncSample(JfrRecord event) throws IOException {
        if (!event.text("state").equals("STATE_DEFAULT")
                && (settings.event().equals("wall") || settings.amount(EXECUTION + "#wall", 0) > 0)) {
            asyncWall(event, 1);
        } else if (CLOCKS.contains(settings.event())) {
            add(Metric.CPU, event, settings.amount(EXECUTION + "#interval", 10 * MS), null);
        } else {
            if (explained.add(EXECUTION)) {
                profiles.warn(
                        Metric.CPU,
                        "The samples count '" + JshellValueLimit.clipped(settings.event(), 100)
                                + "', not time. Each is taken as" + " 10 ms, so only the shares mean anything.");
            }
            add(Metric.CPU, event, 10 * MS, null);
        }
    }

    private void asyncWall(JfrRecord event, long count) throws IOException {
        long unstated = settings.event().equals("wall") ? settings.amount(EXECUTION + "#interval", 50 * MS) : 50 * MS;
        long period = settings.amount(EXECUTION + "#wall", settings.amount(WALL + "#period", unstated));
        if (period > Long.MAX_VALUE / count) {
            throw event.fault("a sample weighs more than a profile can hold");
        }
        boolean sleeping = event.text("state").equals("STATE_SLEEPING");
        add(Metric.WALL, event, period * count, count, null, sleeping ? Thread.State.WAITING : Thread.State.RUNNABLE);
    }

    private void allocationSample(JfrRecord event) throws IOException {
        if (!chunk.hasEvents(IN_TLAB) && !chunk.hasEvents(OUTSIDE_TLAB)) { // which have the same bytes in finer steps
            profiles.note(
                    Metric.ALLOC,
                    "The JDK's first sample of a thread may also weigh what it allocated before the recording.");
            allocation(event, Math.max(0, event.number("weight")));
        }
    }

    private void allocation(JfrRecord event, long bytes) throws IOException {
        add(Metric.ALLOC, event, bytes, frames.type(event, "objectClass"));
    }

    private void oldObject(JfrRecord event) throws IOException {
        boolean sized = event.has("objectSize");
        profiles.warn(
                Metric.LIVE,
                sized
                        ? "The JDK keeps a few old objects as hints of leaks. Each weighs its own size, so the total is"
                                + " not that of the heap."
                        : "This JDK does not give the size of an old object, so each is taken as one byte.");
        add(Metric.LIVE, event, sized ? event.number("objectSize") : 1, frames.type(event.constant("object"), "type"));
    }

    /** It weighs what async-profiler's allocation sample of the same object does. */
    private void liveObject(JfrRecord event) throws IOException {
        profiles.note(Metric.LIVE, "async-profiler tracks a bounded number of objects, so the total may be too low.");
        long bytes = Math.max(event.number("allocationSize"), settings.amount(IN_TLAB + "#alloc", 512 << 10));
        add(Metric.LIVE, event, bytes, frames.type(event, "objectClass"));
    }

    /** A block that is smaller than the interval stands for a whole one. */
    private void malloc(JfrRecord event) throws IOException {
        long bytes = Math.max(event.number("size"), settings.amount(MALLOC + "#nativemem", 0));
        profiles.blocks.taken(
                event.number("address"), add(Metric.NATIVEMEM, event, bytes, 1, null, Thread.State.RUNNABLE));
    }

    private void free(JfrRecord event) throws IOException {
        if (profiles.blocks.freed(event.number("address"), chunk.header.toEpochNanos(event.number("startTime")))) {
            reading.countSample();
        }
    }

    /** Idle threads park too, on conditions, queues and futures. */
    private void park(JfrRecord event) throws IOException {
        String blocker = frames.type(event, "parkedClass").name();
        reading.spend(blocker.length());
        String lock = ClassNames.lockAround(blocker);
        if (lock.endsWith("Lock")) {
            boolean timed = event.number("timeout") > 0 || event.number("until") > 0;
            waitFor(Frame.function(lock, Kind.TYPE), event, timed ? Thread.State.TIMED_WAITING : Thread.State.WAITING);
        }
    }

    private void waitFor(Frame lock, JfrRecord event, Thread.State state) throws IOException {
        if (explained.add(event.typeName())) {
            long threshold = settings.amount(async ? MONITOR + "#lock" : event.typeName() + "#threshold", 0);
            String left = async ? "most" : "those";
            profiles.note(
                    Metric.LOCK,
                    "Waits that had not ended are not in the file"
                            + (threshold == 0 ? "." : ", nor are " + left + " under " + Units.time(threshold) + '.'));
        }
        add(Metric.LOCK, event, chunk.header.toNanos(Math.max(0, event.number("duration"))), 1, lock, state);
    }

    private void add(Metric metric, JfrRecord event, long weight, @Nullable Frame type) throws IOException {
        add(metric, event, weight, 1, type, Thread.State.RUNNABLE);
    }

    private Event add(Metric metric, JfrRecord event, long weight, long count, @Nullable Frame type, Thread.State state)
            throws IOException {
        Stack trace = frames.trace(event);
        Flaw flaw = trace == null ? Flaw.BROKEN : frames.flaw(trace);
        if (flaw == Flaw.NONE && event.number("biased") != 0) {
            flaw = Flaw.RETAKEN;
        }
        Stack stack = trace != null ? trace : reading.stacks.call(null, Frames.NO_STACK);
        if (type != null) {
            stack = reading.stacks.call(stack, type);
        }
        long time = chunk.header.toEpochNanos(event.number(metric == Metric.LIVE ? "allocationTime" : "startTime"));
        Event sample = new Event(stack, weight, count, time, origins.of(event, state), flaw);
        profiles.add(metric, sample, event);
        return sample;
    }
}
