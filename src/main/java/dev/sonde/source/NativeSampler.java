package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Allocations;
import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.core.Session;
import dev.sonde.decode.NativeSymbolizer;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.decode.SampleOwners;
import dev.sonde.model.Metrics;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import dev.sonde.store.Counters;
import dev.sonde.store.NativeMemoryCounters;
import dev.sonde.store.SampleCollector;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.MonitorWait;
import dev.sonde.vm.StackWalkers;
import dev.sonde.vm.Vm;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Runs the sources that write to the ring buffer, and decides when to read it. */
public final class NativeSampler implements Sampler, AutoCloseable {
    private static final long MILLISECOND = 1_000_000;
    private static final long EAGER_NANOS = 500 * MILLISECOND;

    /** A short program has ended by then, and so shares neither a processor nor the JIT with the reader. */
    private static final long LAZY_NANOS = 3000 * MILLISECOND;

    private static final String UNSEEDED = "Threads that allocate less than a few intervals may be off by a factor of"
            + " two or more: this VM draws the same distances for many of them. Fix: use a shorter interval.";

    private static final String UNCOUNTED =
            "Some threads got no counter and are missing, since Sonde leaves most file descriptors to the program. Fix: raise 'ulimit -n'.";
    private static final NativeSymbolizer NATIVE_CODE = new NativeSymbolizer();

    private static @Nullable StackWalkers processWalkers;
    private static boolean isLinked;

    private final Session session = new Session();

    private final SampleDispatcher dispatcher;
    private final List<SampleCollector> collectors = new CopyOnWriteArrayList<>();
    private final long epoch = Sampler.measureEpoch();
    private final JdkInternals internals;
    private final StackWalkers walkers;
    private final Recompiler recompiler;
    private final CpuClockSource clocks = new CpuClockSource(session);
    private final AllocationSource allocations = new AllocationSource(session);
    private final NativeMemorySource nativeMemory = new NativeMemorySource(session);
    private final TickSource ticks;
    private final List<EventSource> sources;

    private final long madeAt = System.nanoTime();
    private boolean adjusted = true;
    private boolean hasHadSeveral;
    private long collectedAt = System.nanoTime();
    private long collectionTook;
    private long flushedAt = System.nanoTime();
    private long lastStart;
    private long lastRead = System.nanoTime();

    public NativeSampler(Lookup fullAccess) {
        internals = new JdkInternals(fullAccess);
        ticks = new TickSource(internals);
        sources = List.of(clocks, ticks, allocations, nativeMemory);
        SampleOwners owners = new SampleOwners();
        SampleDecoder decoder = new SampleDecoder(session, NATIVE_CODE, internals);
        recompiler = new Recompiler(internals, decoder, owners, collectors);
        try {
            walkers = walkers(internals, session);
        } catch (RuntimeException | Error e) {
            session.close();
            throw e;
        }
        dispatcher = new SampleDispatcher(session, walkers, decoder, owners, allocations, collectors);
    }

    private static synchronized StackWalkers walkers(JdkInternals internals, Session session) {
        if (processWalkers == null) {
            processWalkers = Vm.running().attach(internals, session);
        }
        return processWalkers;
    }

    @Override
    public EngineKind prepare(RecordingConfig config) {
        if (Metrics.isCounter(config.metric())) {
            CpuClockSource.checkCounter(config.metric(), collectors);
        }
        boolean beginsAllocations = Metrics.isOfHeap(config.metric()) && AllocationSource.intervalFor(collectors) == 0;
        // A check needs room in the ring.
        if (session.isFilling() || beginsAllocations) {
            read();
        }
        if (beginsAllocations) {
            allocations.forgetThreads();
        }
        EngineKind engine = walkers.prepare(config, session);
        lastStart = System.nanoTime();
        return engine;
    }

    @Override
    public void add(SampleCollector collector) {
        collectors.add(collector);
    }

    @Override
    public void remove(SampleCollector collector) {
        collectors.remove(collector);
    }

    @Override
    public void adjust() {
        adjusted = false;
        List<SampleCollector> current = List.copyOf(collectors);
        if (!session.hasRoomFor(betweenSamples(current))) {
            serve(List.of());
            flush();
            session.makeRoomFor(betweenSamples(current));
        }
        serve(current);
        adjusted = true;
    }

    /** With no collectors, it returns once nothing writes any more. */
    private void serve(List<SampleCollector> current) {
        for (EventSource source : sources) {
            source.serve(current);
        }
    }

    private static long betweenSamples(List<SampleCollector> collectors) {
        long observed = Math.min(
                EventSource.intervalFor(Metric.WALL, collectors), EventSource.intervalFor(Metric.LOCK, collectors));
        boolean isBursty = false;
        for (SampleCollector collector : collectors) {
            isBursty |= !Metrics.isTime(collector.config().metric());
        }
        return isBursty
                ? 0
                : Math.min(EventSource.intervalFor(Metric.CPU, collectors), observed / ThreadSelector.MAX_OBSERVED);
    }

    @Override
    public void follow(SampleCollector collector) {
        ticks.follow(collector);
    }

    @Override
    public List<String> complete(SampleCollector collector, long time) {
        // When the reader is behind, one reading serves all who asked meanwhile.
        if (time - flushedAt >= 0) {
            flush();
        }
        RecordingConfig config = collector.config();
        List<String> notes = new ArrayList<>(walkers.describe(collector.engine()));
        notes.add(ClockNote.of(config, collector.achievedInterval(), session.clocks()));
        if (Metrics.isNativeMemory(config.metric())) {
            notes.addAll(nativeMemory.notes());
        }
        if (Metrics.isCounter(config.metric()) && session.uncountedThreads() > 0) {
            notes.add(UNCOUNTED);
        }
        if (Metrics.isOfHeap(config.metric()) && session.unseededThreads() > 0) {
            notes.add(UNSEEDED);
        }
        if (config.metric() == Metric.LIVE) {
            notes.add(collectGarbage(time));
        }
        return notes;
    }

    /** One collection serves all recordings that had ended by then. */
    private String collectGarbage(long time) {
        if (time - collectedAt >= 0) {
            collectedAt = System.nanoTime();
            Allocations.collect();
            collectionTook = System.nanoTime() - collectedAt;
        }
        return "A collection was forced to tell live objects from garbage, and took " + Units.time(collectionTook)
                + '.';
    }

    @Override
    public int systemId() {
        return Core.systemId();
    }

    @Override
    public long epoch() {
        return epoch;
    }

    @Override
    public Counters counters() {
        return new Counters(
                System.nanoTime(),
                Core.processCpuTime(),
                ProfilerThread.cpuTime(),
                session.lostToFullRing(),
                session.lostToBusyHandlers(),
                AllocationSource.bytesBeforeSampling(false),
                AllocationSource.bytesBeforeSampling(true),
                session.lostBytes(),
                Core.timeWithoutClock(),
                recompiler.asked(),
                new NativeMemoryCounters(
                        session.lostNativeBytes(),
                        session.untrackedBytes(),
                        nativeMemory.residentBytes(),
                        Runtime.getRuntime().totalMemory()));
    }

    @Nullable
    public Abilities abilities() {
        return walkers.abilities();
    }

    /** See {@link StackWalkers#monitorAwaitedBy}. */
    public @Nullable MonitorWait monitorAwaitedBy(Thread thread, List<Thread> virtual) {
        // A check needs room in the ring.
        read();
        return walkers.monitorAwaitedBy(thread, virtual, session);
    }

    public JdkInternals internals() {
        return internals;
    }

    public boolean isIdle() {
        return collectors.isEmpty();
    }

    /** How long the ring may be left alone. The core calls for the reader sooner when the ring fills. */
    public long idleNanos() {
        // Old code should not stay for long, nor an interval at which the VM misses arrays.
        boolean isEager = System.nanoTime() - lastStart < EAGER_NANOS && (recompiler.isWanted() || allocations.isOn());
        if (clocks.writesMethodIds() || isEager) {
            return 10 * MILLISECOND;
        }
        // Of several, one may be a branch, whose end nobody announces.
        hasHadSeveral |= collectors.size() > 1;
        boolean isQuiet = !hasHadSeveral && !recompiler.isWanted() && !allocations.isOn() && !nativeMemory.isOn();
        for (int i = 0; i < collectors.size(); i++) {
            isQuiet &= collectors.get(i).isPatient();
        }
        return (isQuiet ? 1000 : 100) * MILLISECOND;
    }

    /**
     * Does what is due between two waits.
     *
     * @param called whether the core has asked for its reader
     * @return whether it has read the ring buffer
     */
    public boolean work(boolean called) {
        if (!adjusted) {
            adjust();
        }
        if (recompiler.isWanted()) {
            session.preview(recompiler);
        }
        boolean walking = clocks.walksNativeFrames() || nativeMemory.isOn();
        boolean reads = called || !mayPutOffReading() || (walking && NATIVE_CODE.knowsUnloadedLibrary());
        if (reads) {
            read();
        }
        if (reads && nativeMemory.isOn()) {
            // An interval that has grown, to track fewer blocks, spares the core its samples too.
            nativeMemory.serve(collectors);
        }
        if (walking) {
            NATIVE_CODE.refresh();
        }
        if (!isLinked && System.nanoTime() - madeAt > LAZY_NANOS) {
            Core.linkAll();
            isLinked = true;
        }
        return reads;
    }

    /** A sample costs less among many, whose code and tables are in the processor's caches. */
    private boolean mayPutOffReading() {
        long now = System.nanoTime();
        boolean may = now - lastRead < LAZY_NANOS && !(allocations.isOn() && now - lastStart < LAZY_NANOS);
        for (int i = 0; may && i < collectors.size(); i++) {
            may = !collectors.get(i).isUrgent();
        }
        return may && !clocks.writesMethodIds() && !nativeMemory.isOn();
    }

    private boolean read() {
        lastRead = System.nanoTime();
        try {

            return dispatcher.read(NATIVE_CODE.unloadings());
        } catch (RuntimeException | OutOfMemoryError e) {
            failed(e);
            return false;
        } finally {
            NATIVE_CODE.closeFiles();
        }
    }

    /** What was being read is gone, and its time will show as lost. */
    @Override
    public void failed(Throwable cause) {
        for (int i = 0; i < collectors.size(); i++) {
            collectors.get(i).failed(cause);
        }
    }

    /** A handler may have lost its processor between claim and commit, and a ticker in the middle of a tick. */
    private void flush() {
        long now = System.nanoTime();
        for (int i = 0; i < 1000 && !readAllBefore(now); i++) {
            Core.await(MILLISECOND);
        }
        flushedAt = now;
    }

    private boolean readAllBefore(long time) {
        boolean isTickOpen = ticks.haveOpenTickBefore(time);
        return read() && !isTickOpen;
    }

    @Override
    public void close() {
        serve(List.of());
        // What the last callbacks left in the ring may hold references.
        read();
        session.close();
    }
}
