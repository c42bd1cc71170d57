package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_record;
import dev.sonde.bindings.sonde_sample;
import dev.sonde.bindings.sonde_session;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** The ring's memory and its one reader, which takes the records where they lie. */
final class RingBuffer implements AutoCloseable {
    private static final byte[] ZEROS = new byte[1 << 15];

    // The words of a sample.
    private static final int TIME = (int) sonde_sample.time$offset() / Long.BYTES;
    private static final int WEIGHT = (int) sonde_sample.weight$offset() / Long.BYTES;
    private static final int REPEAT_HASH = (int) sonde_sample.repeat_hash$offset() / Long.BYTES;

    static final int SMALLEST = 1 << 20;

    private final MemorySegment session;
    private final StructFields fields;
    private final ByteBuffer ring;
    private final LongBuffer words;
    private final SampleView sample;
    private long tail;

    /** What lies between this and the tail has been read, but is not yet the writers'. */
    private long released;

    private long previewed;

    /** Takes the place of any earlier ring of the session, and frees that. Nothing may be writing meanwhile. */
    RingBuffer(MemorySegment session, int capacity) {
        this.session = session;
        fields = new StructFields(session);
        // Freeing must work on a full heap.
        var _ = sonde_h.sonde_unmap_ring$handle();
        long address = sonde_h.sonde_map_ring(capacity);
        if (address < 0) {
            throw new OutOfMemoryError("no native memory for a ring buffer of " + capacity + " bytes");
        }
        ring = StructFields.view(MemorySegment.ofAddress(address).reinterpret(capacity));
        words = ring.asLongBuffer();
        sample = new SampleView(ring);
        close();
        tail = fields.get(sonde_session.head$offset());
        released = tail;
        fields.set(sonde_session.tail$offset(), tail);
        fields.set(sonde_session.ring$offset(), address);
        fields.set(sonde_session.capacity$offset(), capacity);
    }

    int capacity() {
        return ring.capacity();
    }

    boolean read(Session.Reader reader, Session.RepeatReader repeats) {
        long head = head();
        try {
            while (tail < head) {
                readRepeats(repeats, head);
                if (tail < head && !readOne(reader)) {
                    return false;
                }
                if (tail - released >= ZEROS.length) {
                    release();
                }
            }
            return true;
        } finally {
            release();
        }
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

    /** Reads samples for as long as the reader knows them. */
    private void readRepeats(Session.RepeatReader reader, long head) {
        while (tail < head) {
            int at = offsetOf(tail) / Long.BYTES;
            long header = words.get(at);
            VarHandle.acquireFence();
            if ((int) header == 0
                    || header >>> Integer.SIZE != sonde_h.SONDE_SAMPLE()
                    || !reader.offer(words.get(at + REPEAT_HASH), words.get(at + TIME), words.get(at + WEIGHT))) {
                return;
            }
            tail += (int) header;
        }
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
                tail += size;
            }
        }
        return true;
    }

    /** Any of these bytes may be a later record's size, which must read as "not yet". */
    private void release() {
        while (released < tail) {
            int at = offsetOf(released);
            int size = (int) Math.min(tail - released, Math.min(ZEROS.length, ring.capacity() - at));
            ring.put(at, ZEROS, 0, size);
            released += size;
        }
        fields.set(sonde_session.tail$offset(), released);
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
        if (fields.get(sonde_session.ring$offset()) != 0) {
            sonde_h.sonde_unmap_ring(session.address());
            fields.set(sonde_session.ring$offset(), 0);
        }
    }
}
