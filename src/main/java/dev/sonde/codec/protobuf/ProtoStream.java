package dev.sonde.codec.protobuf;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** Goes through the fields of a message that is too large to hold, or that may end early. */
public final class ProtoStream {
    private static final int MAX_FIELD = 32 << 20;
    private static final byte[] NOTHING = {};

    private final InputStream in;
    private long position;
    private long fieldStart;
    private int field;
    private int wireType;
    private long value;
    private byte[] content = NOTHING;

    public ProtoStream(InputStream in) {
        this.in = in;
    }

    /**
     * Reads the next field, if there is one.
     *
     * @throws EOFException if the stream ends inside it
     */
    public boolean next() throws IOException {
        fieldStart = position;
        int first = in.read();
        if (first < 0) {
            return false;
        }
        long tag = varint(first);
        field = (int) (tag >>> 3);
        wireType = (int) tag & 7;
        if (field == 0 || tag >>> 32 != 0) {
            throw new IOException("a field has no valid number");
        }
        switch (wireType) {
            case WireType.VARINT -> value = varint(in.read());
            case WireType.BYTES -> take(varint(in.read()));
            case WireType.FIXED64 -> take(Long.BYTES);
            case WireType.FIXED32 -> take(Integer.BYTES);
            default -> throw new IOException("a field has the unknown wire type " + wireType);
        }
        return true;
    }

    /** The offset of the field that was read last, or that could not be read. */
    public long fieldStart() {
        return fieldStart;
    }

    public int field() {
        return field;
    }

    public boolean isNumber() {
        return wireType == WireType.VARINT;
    }

    public long number() throws IOException {
        if (!isNumber()) {
            throw new IOException("field " + field + " has the wrong wire type");
        }
        return value;
    }

    public byte[] bytes() throws IOException {
        if (wireType != WireType.BYTES) {
            throw new IOException("field " + field + " has the wrong wire type");
        }
        return content;
    }

    private void take(long length) throws IOException {
        if (length < 0 || length > MAX_FIELD) {
            throw new IOException("a field claims more than " + (MAX_FIELD >> 20) + " MB, which is the limit");
        }
        content = in.readNBytes((int) length);
        position += content.length;
        if (content.length < length) {
            throw cutOff();
        }
    }

    private long varint(int first) throws IOException {
        long number = 0;
        int next = first;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            if (next < 0) {
                throw cutOff();
            }
            position++;
            number |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return number;
            }
            next = in.read();
        }
        throw new IOException("a number has no end");
    }

    private static EOFException cutOff() {
        return new EOFException("it ends inside a field");
    }
}
