package dev.sonde.engine;

import dev.sonde.core.Allocations;
import dev.sonde.core.Answer;
import dev.sonde.core.Core;
import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.RawTick;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Abilities;
import dev.sonde.hotspot.Internals;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import java.lang.invoke.MethodHandles.Lookup;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the ring, and offers each sample to all recordings. Only the {@link EngineThread} uses it. */
final class Sampler implements Backend, Session.Reader, AutoCloseable {
    private static final long MILLISECOND = 1_000_000;
    private static final long HEAD_START_NANOS = 60 * MILLISECOND;
    private static final long EAGER_NANOS = 500 * MILLISECOND;
    /** By then, most libraries that the program uses have been met and have their tables. */
    private static final long SETTLING_NANOS = 3000 * MILLISECOND;

    private static final long LAZY_NANOS = 1000 * MILLISECOND;

    /** An ended recording that nobody has asked for by then is finished unasked. */
    private static final long UNCLAIMED_NANOS = 10 * MILLISECOND;

    private static final long THREAD_SEARCH_NANOS = 100 * MILLISECOND;

    private static final String UNSEEDED = "Threads that allocate less than a few intervals may be off by a factor of"
            + " two or more: this VM draws the same distances for many of them. Cure: use a shorter interval.";

    private static final NativeCode NATIVE_CODE = new NativeCode();

    private static @Nullable Walkers processWalkers;

    private final Session session = new Session();
    private final Owners owners = new Owners();
    private final Decoder decoder;
    private final List<Recording> recordings = new ArrayList<>();
    private final Queue<Recording> joining = new ConcurrentLinkedQueue<>();
    private final long epoch = epoch();
    private final Internals internals;
    private final Walkers walkers;
    private final Recompiler recompiler;
    private final Sources sources;

    private boolean adjusted = true;
    private long collectedAt = System.nanoTime();
    private long collectionTook;
    private long flushedAt = System.nanoTime();
    private long lastStart;
    private long lastRead;
    private long lastSearchTook;
    private long nextThreadSearch = System.nanoTime();

    Sampler(Lookup fullAccess) {
        internals = new Internals(fullAccess);
        sources = new Sources(session, internals);
        decoder = new Decoder(session, NATIVE_CODE, internals);
        recompiler = new Recompiler(internals, decoder, owners, recordings);
        try {
            walkers = walkers(internals, session);
        } catch (RuntimeException | Error e) {
            session.close();
            throw e;
        }
    }

    private static synchronized Walkers walkers(Internals internals, Session session) {
        if (processWalkers == null) {
            processWalkers =
                    OpenJ9.IS_RUNNING ? new OpenJ9Walkers(internals, session) : new HotSpotWalkers(internals, session);
        }
        return processWalkers;
    }

    /** What turns {@link System#nanoTime()} into nanoseconds since 1970. Any delay between the two clocks lowers it. */
    static long epoch() {
        long best = Long.MIN_VALUE;
        for (int i = 0; i < 3; i++) {
            best = Math.max(best, Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS) - System.nanoTime());
        }
        return best;
    }

    Recording add(Request request, @Nullable Delivery delivery) {
        // A check needs room in the ring.
        if (session.isFilling()) {
            read();
        }
        Way way = walkers.prepare(request, session);
        if (request.isInBytes() && AllocationSource.intervalFor(recordings) == 0) {
            read();
            sources.allocations().forgetThreads();
        }
        Recording recording = new Recording(request, way, epoch, this, delivery);
        recordings.add(recording);
        try {
            adjust();
            recording.open(meter());
            if (delivery != null) {
                delivery.start();
            }
        } catch (RuntimeException | Error e) {
            drop(recording);
            throw e;
        }
        lastStart = System.nanoTime();
        return recording;
    }

    @Override
    public Dataset call(Recording recording, Supplier<Dataset> work) {
        return EngineThread.call(_ -> work.get());
    }

    @Override
    public int systemId() {
        return Core.systemId();
    }

    @Override
    public void join(Recording recording) {
        joining.add(recording);
    }

    @Override
    public void follow(Recording recording) {
        sources.tickers().follow(recording);
    }

    private void admit() {
        for (Recording next = joining.peek(); next != null; next = joining.peek()) {
            recordings.add(next);
            joining.remove();
        }
    }

    @Override
    public Dataset snapshot(Recording recording, Meter meter) {
        // When the reader is behind, one reading serves all who asked meanwhile.
        if (meter.time() - flushedAt >= 0) {
            flush();
        }
        Request request = recording.request();
        // One collection serves all recordings that had ended by then.
        if (request.metric() == Metric.LIVE && meter.time() - collectedAt >= 0) {
            collectedAt = System.nanoTime();
            Allocations.collect();
            collectionTook = System.nanoTime() - collectedAt;
        }
        List<String> notes = new ArrayList<>(walkers.describe(recording.way()));
        notes.add(ClockNote.of(request, recording.achievedInterval(), session.clocks()));
        if (request.isInBytes() && session.unseededThreads() > 0) {
            notes.add(UNSEEDED);
        }
        return recording.dataset(meter, notes, collectionTook);
    }

    @Override
    public Dataset remove(Recording recording, Meter meter) {
        Dataset data;
        try {
            data = snapshot(recording, meter);
        } catch (RuntimeException | Error e) {
            // While the heap is full, the samples are kept for the next attempt.
            if (!(Answer.unwrapped(e) instanceof OutOfMemoryError)) {
                drop(recording);
            }
            throw e;
        }
        drop(recording);
        return data;
    }

    private void drop(Recording recording) {
        recordings.remove(recording);
        try {
            recording.close();
            adjust();
        } catch (RuntimeException | Error e) {
            adjusted = false;
            failed(e);
        }
    }

    private void adjust() {
        adjusted = false;
        if (sources.outgrowRing(recordings)) {
            sources.serve(List.of());
            flush();
            sources.enlarge(recordings);
        }
        sources.serve(recordings);
        adjusted = true;
    }

    /** A caller reads it itself, as the engine may be behind. */
    @Override
    public Meter meter() {
        return new Meter(
                System.nanoTime(),
                Core.processCpuTime(),
                OwnThread.cpuTime(),
                session.lostToFullRing(),
                session.lostToBusyHandlers(),
                AllocationSource.bytesBeforeSampling(false),
                AllocationSource.bytesBeforeSampling(true),
                session.lostBytes(),
                Core.timeWithoutClock(),
                recompiler.asked());
    }

    @Nullable
    Abilities abilities() {
        return walkers.abilities();
    }

    Internals internals() {
        return internals;
    }

    boolean isIdle() {
        return recordings.isEmpty();
    }

    /** How long the ring may be left alone. The core calls for the reader sooner when the ring fills. */
    long patience() {
        if (!NATIVE_CODE.hasBegun() && sources.walkNativeFrames()) {
            return MILLISECOND;
        }
        // Old code should not stay for long.
        return (sources.writeMethodIds() || System.nanoTime() - lastStart < EAGER_NANOS ? 10 : 100) * MILLISECOND;
    }

    /** @param called whether the core has asked for its reader */
    void work(boolean called) {
        if (!adjusted) {
            adjust();
        }
        boolean walking = sources.walkNativeFrames();
        if (recompiler.isWanted()) {
            session.preview(recompiler);
            // The first reading of symbols takes long, and until old code is gone its samples are wrong for good.
            if (!NATIVE_CODE.hasBegun() && System.nanoTime() - lastStart < HEAD_START_NANOS && !session.isFilling()) {
                return;
            }
        }
        if (walking && !NATIVE_CODE.hasBegun()) {
            NATIVE_CODE.begin();
        }
        if (called || !mayPutOffReading()) {
            lastRead = System.nanoTime();
            read();
            if (walking) {
                NATIVE_CODE.work();
            }
            tend();
        }
        long now = System.nanoTime();
        if (now - nextThreadSearch >= 0) {
            session.findThreads();
            // With thousands of threads a search takes milliseconds, and must be rarer. One slow search may be chance.
            long took = System.nanoTime() - now;
            nextThreadSearch = now + Math.max(THREAD_SEARCH_NANOS, 200 * Math.min(took, lastSearchTook));
            lastSearchTook = took;
        }
    }

    /** A sample costs less among many, whose code and tables are in the processor's caches. */
    private boolean mayPutOffReading() {
        long now = System.nanoTime();
        boolean may = now - lastStart > SETTLING_NANOS && now - lastRead < LAZY_NANOS && joining.isEmpty();
        for (int i = 0; may && i < recordings.size(); i++) {
            may = !recordings.get(i).isUrgent();
        }
        return may && !sources.writeMethodIds();
    }

    private void tend() {
        long now = System.nanoTime();
        for (Recording recording : List.copyOf(recordings)) {
            recording.age(now);
            if (recording.endedBefore(now - UNCLAIMED_NANOS)) {
                recording.finish();
            }
        }
    }

    private boolean read() {
        try {
            admit();
            return session.read(this);
        } catch (RuntimeException | OutOfMemoryError e) {
            failed(e);
            return false;
        }
    }

    /** What was being read is gone, and its time will show as lost. */
    void failed(Throwable cause) {
        for (int i = 0; i < recordings.size(); i++) {
            recordings.get(i).failed(cause);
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
        boolean isTickOpen = sources.tickers().haveOpenTickBefore(time);
        return read() && !isTickOpen;
    }

    @Override
    public void method(RawMethod method) {
        decoder.learn(method);
    }

    @Override
    public void sample(RawSample sample) {
        if (sample.isCheck()) {
            return;
        }
        admit();
        decoder.look(sample, walkers.believes(sample, session));
        if (sample.source() == RawSample.Source.ALLOCATION) {
            allocation(sample);
            return;
        }
        Whose whose = owners.of(sample);
        boolean isObserved = sample.source() != RawSample.Source.CLOCK;
        if (isObserved && Threads.isIdleService(whose.origin().threadName())) {
            return;
        }
        // One of Sonde's threads may be sampled in the moment before it gives up its clock.
        for (int i = 0; i < recordings.size() && !OwnThread.owns(whose.origin()); i++) {
            recordings.get(i).offer(sample, whose, decoder);
        }
    }

    @Override
    public void tick(RawTick tick) {
        admit();
        for (int i = 0; i < recordings.size(); i++) {
            recordings.get(i).offer(tick);
        }
    }

    private void allocation(RawSample sample) {
        Tracked object = new Tracked(sample.object());
        try {
            Whose whose = owners.of(sample);
            Allocation found = sources.allocations().weigh(sample, object);
            for (int i = 0; i < recordings.size() && !OwnThread.owns(whose.origin()); i++) {
                recordings.get(i).offer(sample, whose, decoder, found);
            }
        } finally {
            object.release();
        }
    }

    @Override
    public void close() {
        sources.serve(List.of());
        // What the last callbacks left in the ring may hold references.
        read();
        session.close();
    }
}
