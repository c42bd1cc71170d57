package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_record;
import dev.sonde.bindings.sonde_session;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The ring's memory and its one reader, which takes the records where they lie. */
final class RingBuffer implements AutoCloseable {
    private static final byte[] ZEROS = new byte[4096];

    static final int SMALLEST = 1 << 20;

    /** The smallest is kept for the next session, since zeroing it takes longer than the rest of a start. */
    private static final AtomicReference<@Nullable MemorySegment> SPARE = new AtomicReference<>();

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment memory;
    private final StructFields fields;
    private final ByteBuffer ring;
    private final SampleView sample;
    private long tail;
    private long previewed;

    /** Takes the place of any earlier ring of the session. Nothing may be writing meanwhile. */
    RingBuffer(StructFields fields, int capacity) {
        MemorySegment spare = capacity == SMALLEST ? SPARE.getAndSet(null) : null;
        memory = spare != null ? spare : (capacity == SMALLEST ? Arena.ofAuto() : arena).allocate(capacity, Long.BYTES);
        this.fields = fields;
        ring = StructFields.view(memory);
        sample = new SampleView(ring);
        tail = fields.get(sonde_session.head$offset());
        fields.set(sonde_session.tail$offset(), tail);
        fields.set(sonde_session.ring$offset(), memory.address());
        fields.set(sonde_session.capacity$offset(), capacity);
    }

    int capacity() {
        return ring.capacity();
    }

    boolean read(Session.Reader reader) {
        long head = fields.get(sonde_session.head$offset());
        while (tail < head) {
            if (!readOne(reader)) {
                return false;
            }
        }
        return true;
    }

    /** Shows the records that are committed and have not been shown yet, and leaves them for {@link #read}. */
    void preview(Session.Reader reader) {
        long head = fields.get(sonde_session.head$offset());
        for (previewed = Math.max(previewed, tail); previewed < head && sizeAt(previewed) != 0; ) {
            long position = previewed;
            previewed += sizeAt(position);
            show(position, reader, sample);
        }
    }

    /** Where the next record will begin. */
    long head() {
        return fields.get(sonde_session.head$offset());
    }

    /**
     * Shows the records from a position on, and leaves them for {@link #read}, which may be under way.
     *
     * @return false if one of them is not yet committed
     */
    boolean scan(long from, Session.Reader reader) {
        SampleView view = new SampleView(ring);
        long position = from;
        for (long head = head(); position < head; position += sizeAt(position)) {
            if (sizeAt(position) == 0) {
                return false;
            }
            show(position, reader, view);
        }
        return true;
    }

    private boolean readOne(Session.Reader reader) {
        int size = sizeAt(tail);
        if (size == 0) {
            return false;
        }
        // The core describes a method only once, so that record stays until the heap has room for its name.
        boolean isSpent = typeAt(tail) != sonde_h.SONDE_METHOD();
        try {
            show(tail, reader, sample);
            isSpent = true;
        } catch (RuntimeException e) {
            isSpent = true;
            throw e;
        } finally {
            if (isSpent) {
                release(size);
            }
        }
        return true;
    }

    /** Any of these bytes may be a later record's size, which must read as "not yet". */
    private void release(int size) {
        for (int done = 0; done < size; done += ZEROS.length) {
            ring.put(offsetOf(tail) + done, ZEROS, 0, Math.min(ZEROS.length, size - done));
        }
        tail += size;
        fields.set(sonde_session.tail$offset(), tail);
    }

    private int typeAt(long position) {
        return ring.getInt(offsetOf(position) + (int) sonde_record.type$offset());
    }

    private int offsetOf(long position) {
        return (int) (position & (ring.capacity() - 1));
    }

    private int sizeAt(long position) {
        int size = ring.getInt(offsetOf(position) + (int) sonde_record.size$offset());
        VarHandle.acquireFence();
        return size;
    }

    private void show(long position, Session.Reader reader, SampleView view) {
        int at = offsetOf(position);
        int type = typeAt(position);
        if (type == sonde_h.SONDE_SAMPLE()) {
            reader.sample(view.at(at));
        } else if (type == sonde_h.SONDE_METHOD()) {
            reader.method(RawMethod.read(ring, at));
        } else if (type == sonde_h.SONDE_TICK()) {
            reader.tick(RawTick.read(ring, at));
        }
    }

    /** Whether the ring should be read now, whatever else there is to do. */
    boolean isFilling() {
        return fields.get(sonde_session.head$offset()) - tail > ring.capacity() / 8;
    }

    @Override
    public void close() {
        // What has been read is zero again.
        if (capacity() == SMALLEST && tail == fields.get(sonde_session.head$offset())) {
            SPARE.set(memory);
        }
        arena.close();
    }
}
