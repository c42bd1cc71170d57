package dev.sonde.codec.protobuf;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One message, or the content of one packed field, in the making. */
public final class ProtoWriter {
    private static final int MAX_VARINT = 10;

    private byte[] bytes = new byte[32];
    private int size;

    /** Leaves out a zero, which is what a reader assumes. */
    public ProtoWriter number(int field, long value) {
        return value == 0 ? this : tag(field, WireType.VARINT).varint(value);
    }

    public ProtoWriter fixed64(int field, long value) {
        return tag(field, WireType.FIXED64).fixed64(value);
    }

    public ProtoWriter text(int field, String text) {
        return bytes(field, text.getBytes(StandardCharsets.UTF_8));
    }

    public ProtoWriter bytes(int field, byte[] content) {
        return tag(field, WireType.BYTES).varint(content.length).append(content, content.length);
    }

    /** A nested message, or packed numbers. */
    public ProtoWriter message(int field, ProtoWriter content) {
        return tag(field, WireType.BYTES).varint(content.size).append(content);
    }

    /** Takes over another's fields as its own. */
    public ProtoWriter append(ProtoWriter fields) {
        return append(fields.bytes, fields.size);
    }

    public ProtoWriter tag(int field, int wireType) {
        return varint(((long) field << 3) | wireType);
    }

    /** A number without a tag. */
    public ProtoWriter varint(long value) {
        makeRoom(MAX_VARINT);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** Eight bytes without a tag. */
    public ProtoWriter fixed64(long value) {
        makeRoom(Long.BYTES);
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            bytes[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    public int size() {
        return size;
    }

    public ProtoWriter clear() {
        size = 0;
        return this;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    public void writeTo(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
    }

    private ProtoWriter append(byte[] more, int count) {
        makeRoom(count);
        System.arraycopy(more, 0, bytes, size, count);
        size += count;
        return this;
    }

    private void makeRoom(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
        }
    }
}
