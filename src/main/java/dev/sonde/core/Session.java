package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_session;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Owns the memory that the core works with while it samples. One thread makes, uses and closes it;
 * others may only read its counters.
 */
public final class Session implements AutoCloseable {
    /** Takes the ring's records. What it is given is a view, good only during the call. */
    public interface Reader {
        void method(RawMethod method);

        void sample(SampleView sample);

        default void tick(RawTick tick) {}
    }

    /** Is offered each sample before the {@link Reader}. */
    public interface RepeatReader {
        /** Returns whether this has sufficed. */
        boolean offer(long repeatHash, long time, long weight);
    }

    /** A guess in the walker is believed when it reaches the depth, so a small depth would believe wrong ones. */
    private static final int MIN_DEPTH = 64;

    private static final int EBUSY = 16;

    /** A constant is one object in all class loaders, so this keeps two copies of Sonde from claiming one signal. */
    private static final Object SIGNALS = "dev.sonde: the lock for claiming a signal";

    /** The core remembers what it has described, even to an earlier copy of Sonde, so no session may repeat one. */
    private static long generations = System.nanoTime();

    private final Arena arena = Arena.ofShared();
    private final MemorySegment struct = sonde_session.allocate(arena);
    private final StructFields fields = new StructFields(struct);
    private final MemorySegment counters = arena.allocate(2L * Core.MAX_COUNTERS * Long.BYTES, Long.BYTES);
    private final ByteBuffer description;
    private RingBuffer ring = new RingBuffer(struct, RingBuffer.SMALLEST);

    public Session() {
        MemorySegment described = arena.allocate(sonde_h.SONDE_DESCRIPTION_SIZE(), Long.BYTES);
        description = StructFields.view(described);
        fields.set(sonde_session.description$offset(), described.address());
        describeAgain();
        walk(Set.of(), MIN_DEPTH);
        start(ClockPlan.NONE);
    }

    /** Faster clocks and more processors write more while the reader is held up. */
    private static int capacityFor(long interval) {
        int megabytes = interval < 1_000_000 ? 4 : interval < 5_000_000 ? 2 : 1;
        return megabytes * RingBuffer.SMALLEST * (Runtime.getRuntime().availableProcessors() > 8 ? 2 : 1);
    }

    public boolean hasRoomFor(long interval) {
        return ring.capacity() >= capacityFor(interval);
    }

    /** Makes a larger ring. Nothing may be writing, and what has not been read is dropped. */
    public void makeRoomFor(long interval) {
        ring = new RingBuffer(struct, capacityFor(interval));
    }

    /** Starts the clocks, or starts them anew. */
    public void start(ClockPlan plan) {
        stop();
        fields.set(sonde_session.interval$offset(), plan.interval());
        fields.set(sonde_session.timers_only$offset(), plan.timersOnly() ? 1 : 0);
        fields.set(sonde_session.fallback_interval$offset(), plan.fallbackInterval());
        fields.set(sonde_session.counters$offset(), counters.address());
        fields.set(sonde_session.counter_count$offset(), plan.counters().size() / 2);
        for (int i = 0; i < plan.counters().size(); i++) {
            StructFields.view(counters).putLong(i * Long.BYTES, plan.counters().get(i));
        }
        long result;
        synchronized (SIGNALS) {
            result = sonde_h.sonde_start(struct.address());
        }
        if (result == -EBUSY) {
            throw new IllegalStateException("Sonde needs a signal, and others handle all that it could take. If they"
                    + " are copies of Sonde in other class loaders, close their recorders.");
        }
        if (result < 0) {
            throw new IllegalStateException("Sonde cannot start a clock: neither perf nor POSIX timers work, or /proc"
                    + " cannot be read (errno " + -result + "). Check 'ulimit -n' and 'ulimit -i'.");
        }
    }

    /**
     * Has the VM sample allocations once in so many bytes, or with 0 no longer.
     *
     * @param tracking whether each sample is to have its {@link SampleView#object()}
     * @return false if the VM withholds the capability
     */
    public boolean sampleAllocations(long interval, boolean tracking) {
        fields.set(sonde_session.tracks_objects$offset(), tracking ? 1 : 0);
        long result = sonde_h.sonde_allocations(interval);
        if (result == -2 && interval != 0) {
            return false;
        }
        if (result < 0 && interval != 0) {
            throw new UnsupportedOperationException(
                    "Sonde cannot sample allocations: this VM offers no JVMTI, or no SampledObjectAlloc event.");
        }
        return true;
    }

    /**
     * Samples native memory once in so many bytes, or with 0 no longer.
     *
     * @param tracking whether each sample is to have its {@link SampleView#object()}
     */
    public void sampleNativeMemory(long interval, boolean tracking) {
        fields.set(sonde_session.tracks_blocks$offset(), tracking ? 1 : 0);
        long result;
        synchronized (SIGNALS) {
            result = sonde_h.sonde_native_memory(interval);
        }
        if (result < 0) {
            throw new IllegalStateException(
                    result == -EBUSY
                            ? "Another copy of Sonde is recording native memory in this process. Close its recorder first."
                            : "Sonde cannot sample native memory: the VM's calls to malloc cannot be hooked, as when it is"
                                    + " linked statically or has had four allocators.");
        }
    }

    /** Sets how the next samples are taken. The clocks may be running. */
    public void walk(Set<EngineKind> engineKinds, int depth) {
        int bits = 0;
        for (EngineKind engineKind : engineKinds) {
            bits |= engineKind.bit();
        }
        fields.set(sonde_session.depth$offset(), Math.clamp(depth, MIN_DEPTH, sonde_h.SONDE_MAX_DEPTH()));
        fields.set(sonde_session.engines$offset(), bits);
    }

    /** Stops the clocks. What they wrote can still be read. */
    public void stop() {
        sonde_h.sonde_stop(0);
    }

    /** Writes a sample of the calling thread for a self-check. */
    public void probe() {
        sonde_h.sonde_probe(0);
    }

    /** Begins a self-check, whose methods are all described anew. Returns what {@link #scan} needs. */
    public long beginCheck() {
        describeAgain();
        return ring.head();
    }

    /** Shows the records of a self-check, among others, and says whether all were committed. They stay in the ring. */
    public boolean scan(long from, Reader reader) {
        return ring.scan(from, reader);
    }

    /** Has the core describe each method again when it next meets it, under a new tag. */
    public void describeAgain() {
        fields.set(sonde_session.generation$offset(), nextGeneration());
    }

    private static synchronized long nextGeneration() {
        return ++generations * 0x9E3779B97F4A7C15L;
    }

    /** The method that {@code AsyncGetCallTrace} meant, or null if it has been unloaded. */
    public @Nullable RawMethod describe(long methodId) {
        return sonde_h.sonde_describe(methodId) < 0 ? null : RawMethod.read(description, 0);
    }

    /**
     * Reads the records that were claimed before the call.
     *
     * @return false if one of them is not yet committed, so that it and those behind it are left for the next call
     */
    public boolean read(Reader reader, RepeatReader repeats) {
        return ring.read(reader, repeats);
    }

    /** Shows the records that have not been shown yet, and leaves them for {@link #read}. */
    public void preview(Reader reader) {
        ring.preview(reader);
    }

    /** Whether the ring should be read now, whatever else there is to do. */
    public boolean isFilling() {
        return ring.isFilling();
    }

    /** Nanoseconds of samples that found the ring full. */
    public long lostToFullRing() {
        return fields.get(sonde_session.lost_full$offset());
    }

    /** Nanoseconds of samples that found no memory to walk in. */
    public long lostToBusyHandlers() {
        return fields.get(sonde_session.lost_busy$offset());
    }

    /** How many new threads began with the VM's own seed for their allocation samples. */
    public long unseededThreads() {
        return fields.get(sonde_session.unseeded_threads$offset());
    }

    /** About how many bytes the allocation samples that were lost stood for. */
    public long lostBytes() {
        return fields.get(sonde_session.lost_bytes$offset());
    }

    /** The same for native memory. */
    public long lostNativeBytes() {
        return fields.get(sonde_session.lost_native_bytes$offset());
    }

    /** What the samples of native memory stood for whose blocks could not be tracked. */
    public long untrackedBytes() {
        return fields.get(sonde_session.untracked_bytes$offset());
    }

    /** How often another library has overwritten the hooks on the allocator. */
    public long hooksReplaced() {
        return fields.get(sonde_session.hooks_replaced$offset());
    }

    /** How many threads could not be given a counter. */
    public long uncountedThreads() {
        return fields.get(sonde_session.uncounted_threads$offset());
    }

    public Clocks clocks() {
        long kinds = fields.get(sonde_session.clock_kinds$offset());
        return new Clocks(
                (kinds & sonde_h.SONDE_PERF()) != 0,
                (kinds & sonde_h.SONDE_PERF_USER()) != 0,
                (kinds & sonde_h.SONDE_TIMER()) != 0,
                (kinds & sonde_h.SONDE_TRIGGERS()) != 0,
                (int) fields.get(sonde_session.perf_error$offset()));
    }

    @Override
    public void close() {
        stop();
        ring.close();
        try {
            arena.close();
        } catch (VirtualMachineError _) {
            // A caller that saw this fail would go on using a session without a ring. A little memory is lost instead.
        }
    }
}
