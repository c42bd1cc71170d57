package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads little-endian values through a small window on a file. Several may share one file. */
final class Cursor {
    /** The window for a few values. */
    static final int GLANCE = 256;
    /** The window for a table: the most that {@link RandomAccessFile} reads without calling malloc. */
    static final int SCAN = 8192;

    private static final int MAX_STRING = 16_384;

    private final RandomAccessFile file;
    private final byte[] window;
    private long origin;
    private int next;
    private int filled;

    Cursor(RandomAccessFile file, int windowSize) {
        this.file = file;
        this.window = new byte[windowSize];
    }

    long position() {
        return origin + next;
    }

    Cursor at(long position) {
        long index = position - origin;
        if (index >= 0 && index <= filled) {
            next = (int) index;
        } else {
            origin = position;
            next = 0;
            filled = 0;
        }
        return this;
    }

    void skip(long bytes) {
        at(position() + bytes);
    }

    int u8() throws DamagedException {
        if (next == filled) {
            fill();
        }
        return window[next++] & 0xff;
    }

    int u16() throws DamagedException {
        return u8() | u8() << 8;
    }

    int s32() throws DamagedException {
        int i = next;
        if (filled - i < 4) {
            return u16() | u16() << 16;
        }
        next = i + 4;
        byte[] bytes = window;
        return (bytes[i] & 0xff) | (bytes[i + 1] & 0xff) << 8 | (bytes[i + 2] & 0xff) << 16 | bytes[i + 3] << 24;
    }

    long u32() throws DamagedException {
        return s32() & 0xffff_ffffL;
    }

    long s64() throws DamagedException {
        return u32() | (long) s32() << 32;
    }

    byte[] bytes(int count) throws DamagedException {
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) u8();
        }
        return bytes;
    }

    /** Reads for as long as the bytes match the text, of which each character stands for one byte. */
    boolean startsWith(String text) throws DamagedException {
        for (int i = 0; i < text.length(); i++) {
            if (u8() != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** A string that ends in a zero byte. A very long one is cut. */
    String string() throws DamagedException {
        byte[] bytes = new byte[64];
        int length = 0;
        for (int c = u8(); c != 0 && length < MAX_STRING; c = u8()) {
            if (length == bytes.length) {
                bytes = Arrays.copyOf(bytes, 4 * length);
            }
            bytes[length++] = (byte) c;
        }
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }

    private void fill() throws DamagedException {
        origin += next;
        next = 0;
        try {
            file.seek(origin);
            filled = Math.max(0, file.read(window));
        } catch (IOException _) {
            filled = 0;
        }
        if (filled == 0) {
            throw new DamagedException("nothing to read");
        }
    }
}
