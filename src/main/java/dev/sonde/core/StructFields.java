package dev.sonde.core;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 64-bit fields of a struct that the core uses at the same time. */
final class StructFields {
    private final ByteBuffer struct;

    StructFields(MemorySegment struct) {
        this.struct = view(struct);
    }

    /**
     * Memory is read through buffer views of the segments. Until the JIT has compiled them, a segment's own accessors
     * are many times slower, and the reader is at its busiest just then.
     */
    static ByteBuffer view(MemorySegment segment) {
        return segment.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    long get(long field) {
        long value = struct.getLong((int) field);
        VarHandle.acquireFence();
        return value;
    }

    void set(long field, long value) {
        VarHandle.releaseFence();
        struct.putLong((int) field, value);
    }
}
