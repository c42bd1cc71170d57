package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_record;
import dev.sonde.bindings.sonde_session;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Owns the memory that the core writes to, and reads the ring in place. One thread makes, uses and closes it;
 * others may only read its counters.
 *
 * <p>Memory is read through buffer views of the segments. Until the JIT has compiled them, a segment's own accessors
 * are many times slower, and the reader is at its busiest just then.
 */
public final class Session implements AutoCloseable {
    /** Takes the ring's records. What it is given is a view, good only during the call. */
    public interface Reader {
        void method(RawMethod method);

        void sample(RawSample sample);
    }

    private static final int MEGABYTE = 1 << 20;
    private static final byte[] ZEROS = new byte[4096];

    /** The core remembers what it has described for as long as the process lives, so no session may repeat one. */
    private static long generations;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment struct = sonde_session.allocate(arena);
    private final ByteBuffer fields = view(struct);
    private final MemorySegment memory = arena.allocate(capacity(), Long.BYTES);
    private final ByteBuffer ring = view(memory);
    private final RawSample sample = new RawSample(ring);
    private final ByteBuffer description;
    private long tail;
    private long previewed;

    public Session() {
        MemorySegment described = arena.allocate(sonde_h.SONDE_DESCRIPTION_SIZE(), Long.BYTES);
        description = view(described);
        set(sonde_session.description$offset(), described.address());
        set(sonde_session.ring$offset(), memory.address());
        set(sonde_session.capacity$offset(), memory.byteSize());
        describeAgain();
    }

    /** More processors write more while the reader is held up by a collection. */
    private static int capacity() {
        return Math.clamp(Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) / 2, 4, 8) * MEGABYTE;
    }

    private static ByteBuffer view(MemorySegment segment) {
        return segment.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** Starts the clocks, or starts them anew. */
    public void start(long interval, boolean timersOnly) {
        stop();
        set(sonde_session.interval$offset(), interval);
        set(sonde_session.timers_only$offset(), timersOnly ? 1 : 0);
        long result = sonde_h.sonde_start(struct.address());
        if (result < 0) {
            throw new IllegalStateException("Sonde cannot start a clock: neither perf nor POSIX timers work, or /proc"
                    + " cannot be read (errno " + -result + "). Check 'ulimit -n' and 'ulimit -i'.");
        }
    }

    /** Sets how the next samples are taken. The clocks may be running. */
    public void walk(Set<Way> ways, int depth) {
        int bits = 0;
        for (Way way : ways) {
            bits |= way.bit();
        }
        set(sonde_session.depth$offset(), Math.min(depth, sonde_h.SONDE_MAX_DEPTH()));
        set(sonde_session.ways$offset(), bits);
    }

    /** Stops the clocks. What they wrote can still be read. */
    public void stop() {
        sonde_h.sonde_stop(0);
    }

    /** Writes a sample of the calling thread by Sonde's own walker. No clock may be running. */
    public void probe() {
        start(0, false);
        sonde_h.sonde_probe(0);
    }

    /** Gives clocks to the threads that native code has started. */
    public void findThreads() {
        sonde_h.sonde_find_threads(0);
    }

    /** Has the core describe each method again when it next meets it, under a new tag. */
    public void describeAgain() {
        set(sonde_session.generation$offset(), nextGeneration());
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
    public boolean read(Reader reader) {
        long head = get(sonde_session.head$offset());
        while (tail < head) {
            if (!readOne(reader)) {
                return false;
            }
        }
        return true;
    }

    /** Shows the records that are committed and have not been shown yet, and leaves them for {@link #read}. */
    public void preview(Reader reader) {
        long head = get(sonde_session.head$offset());
        for (previewed = Math.max(previewed, tail); previewed < head && sizeAt(previewed) != 0; ) {
            long position = previewed;
            previewed += sizeAt(position);
            show(position, reader);
        }
    }

    private boolean readOne(Reader reader) {
        int size = sizeAt(tail);
        if (size == 0) {
            return false;
        }
        try {
            show(tail, reader);
        } finally {
            // Any of these bytes may be a later record's size, which must read as "not yet".
            for (int done = 0; done < size; done += ZEROS.length) {
                ring.put(offsetOf(tail) + done, ZEROS, 0, Math.min(ZEROS.length, size - done));
            }
            tail += size;
            set(sonde_session.tail$offset(), tail);
        }
        return true;
    }

    private int offsetOf(long position) {
        return (int) (position & (ring.capacity() - 1));
    }

    private int sizeAt(long position) {
        int size = ring.getInt(offsetOf(position) + (int) sonde_record.size$offset());
        VarHandle.acquireFence();
        return size;
    }

    private void show(long position, Reader reader) {
        int at = offsetOf(position);
        int type = ring.getInt(at + (int) sonde_record.type$offset());
        if (type == sonde_h.SONDE_SAMPLE()) {
            reader.sample(sample.at(at));
        } else if (type == sonde_h.SONDE_METHOD()) {
            reader.method(RawMethod.read(ring, at));
        }
    }

    /** Whether the ring should be read now, whatever else there is to do. */
    public boolean isFilling() {
        return get(sonde_session.head$offset()) - tail > ring.capacity() / 8;
    }

    /** Nanoseconds of samples that found the ring full. */
    public long lostToFullRing() {
        return get(sonde_session.lost_full$offset());
    }

    /** Nanoseconds of samples that found no memory to walk in. */
    public long lostToBusyHandlers() {
        return get(sonde_session.lost_busy$offset());
    }

    public Clocks clocks() {
        long kinds = get(sonde_session.clock_kinds$offset());
        return new Clocks(
                (kinds & sonde_h.SONDE_PERF()) != 0,
                (kinds & sonde_h.SONDE_PERF_USER()) != 0,
                (kinds & sonde_h.SONDE_TIMER()) != 0,
                (int) get(sonde_session.perf_error$offset()));
    }

    private long get(long field) {
        long value = fields.getLong((int) field);
        VarHandle.acquireFence();
        return value;
    }

    private void set(long field, long value) {
        VarHandle.releaseFence();
        fields.putLong((int) field, value);
    }

    @Override
    public void close() {
        stop();
        arena.close();
    }
}
