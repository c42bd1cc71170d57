package dev.sonde.codec.jfr;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bytes in JFR's encodings, held in blocks, since a file gives each size before the content. */
final class Output {
    private static final int BLOCK = 1 << 16;

    private final List<byte[]> full = new ArrayList<>();
    private byte[] block = new byte[64];
    private int used;

    long size() {
        return (long) full.size() * BLOCK + used;
    }

    /** Seven bits a byte, lowest first; a ninth byte has eight. */
    Output number(long value) {
        long rest = value;
        for (int i = 0; i < 8 && (rest & ~0x7FL) != 0; i++) {
            put((int) rest | 0x80);
            rest >>>= 7;
        }
        put((int) rest);
        return this;
    }

    Output integer(int value) {
        return number(Integer.toUnsignedLong(value));
    }

    Output text(@Nullable String text) {
        if (text == null) {
            return number(Input.NULL);
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (new String(bytes, StandardCharsets.UTF_8).equals(text)) {
            number(Input.UTF_8).number(bytes.length).put(bytes, bytes.length);
        } else { // UTF-8 has no room for half a surrogate pair
            number(Input.CHARS).number(text.length());
            text.chars().forEach(this::number);
        }
        return this;
    }

    /** Moves the content here as an event, behind a size that counts itself. */
    void event(Output content) {
        sizeOfEvent(content.size()).take(content);
    }

    Output sizeOfEvent(long content) {
        int width = 1;
        while ((content + width) >>> (7 * width) != 0) {
            width++;
        }
        return number(content + width);
    }

    /** Moves the other's bytes here. */
    void take(Output other) {
        for (int i = 0; i < other.full.size(); i++) {
            put(other.full.get(i), BLOCK);
        }
        put(other.block, other.used);
        other.full.clear();
        other.used = 0;
    }

    void writeTo(OutputStream out) throws IOException {
        for (byte[] bytes : full) {
            out.write(bytes);
        }
        out.write(block, 0, used);
    }

    private void put(int value) {
        if (used == block.length) {
            grow();
        }
        block[used++] = (byte) value;
    }

    private void put(byte[] bytes, int length) {
        for (int done = 0; done < length; ) {
            if (used == block.length) {
                grow();
            }
            int step = Math.min(length - done, block.length - used);
            System.arraycopy(bytes, done, block, used, step);
            used += step;
            done += step;
        }
    }

    private void grow() {
        if (block.length < BLOCK) {
            block = Arrays.copyOf(block, block.length * 2);
        } else {
            full.add(block);
            block = new byte[BLOCK];
            used = 0;
        }
    }
}
