package dev.sonde.codec.protobuf;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Goes through the fields of one message in memory. What is not asked for is skipped. */
public final class ProtoReader {
    private final byte[] bytes;
    private final int end;
    private int position;
    private int field;
    private int wireType;
    private long value;
    private int contentStart;

    public ProtoReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    private ProtoReader(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    /** Moves to the next field, if there is one. */
    public boolean next() throws IOException {
        if (position == end) {
            return false;
        }
        long tag = varint();
        field = (int) (tag >>> 3);
        wireType = (int) tag & 7;
        if (field == 0 || tag >>> 32 != 0) {
            throw new IOException("a field has no valid number");
        }
        switch (wireType) {
            case WireType.VARINT -> value = varint();
            case WireType.BYTES -> pass(varint());
            case WireType.FIXED64 -> pass(Long.BYTES);
            case WireType.FIXED32 -> pass(Integer.BYTES);
            default -> throw new IOException("a field has the unknown wire type " + wireType);
        }
        return true;
    }

    public int field() {
        return field;
    }

    public long number() throws IOException {
        expect(WireType.VARINT);
        return value;
    }

    /** The numbers of a repeated field, whether it is packed or not. */
    public void numbers(LongConsumer each) throws IOException {
        if (wireType == WireType.VARINT) {
            each.accept(value);
            return;
        }
        ProtoReader packed = message();
        while (packed.position < packed.end) {
            each.accept(packed.varint());
        }
    }

    public String text() throws IOException {
        expect(WireType.BYTES);
        return new String(bytes, contentStart, position - contentStart, StandardCharsets.UTF_8);
    }

    public ProtoReader message() throws IOException {
        expect(WireType.BYTES);
        return new ProtoReader(bytes, contentStart, position);
    }

    /** Reads the rest of a message of plain numbers into an array, by field. Other fields are skipped. */
    public long[] numbersUpTo(int lastField) throws IOException {
        long[] numbers = new long[lastField + 1];
        numbersInto(numbers);
        return numbers;
    }

    /** The same, into an array that is used again and again. */
    public void numbersInto(long[] numbers) throws IOException {
        Arrays.fill(numbers, 0);
        while (next()) {
            if (field < numbers.length) {
                numbers[field] = number();
            }
        }
    }

    private void expect(int wanted) throws IOException {
        if (wireType != wanted) {
            throw new IOException("field " + field + " has the wrong wire type");
        }
    }

    private void pass(long length) throws IOException {
        if (length < 0 || length > end - position) {
            throw new IOException("a field is longer than the message that holds it");
        }
        contentStart = position;
        position += (int) length;
    }

    private long varint() throws IOException {
        long number = 0;
        for (int shift = 0; shift < Long.SIZE && position < end; shift += 7) {
            byte next = bytes[position++];
            number |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return number;
            }
        }
        throw new IOException("a number has no end");
    }
}
