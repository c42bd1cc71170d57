package dev.sonde.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** A buffer that takes numbers without making a string of each, since a page may hold ten million. */
public final class PageOutput {
    private static final int MAX_FIELD = "-9223372036854775808 ".length();

    private final byte[] buffer = new byte[1 << 13];
    private final OutputStream out;
    private int size;

    public PageOutput(OutputStream out) {
        this.out = out;
    }

    public void text(String text) throws IOException {
        bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    public void bytes(byte[] bytes) throws IOException {
        if (bytes.length > buffer.length - size) {
            flush();
        }
        if (bytes.length > buffer.length) {
            out.write(bytes);
        } else {
            System.arraycopy(bytes, 0, buffer, size, bytes.length);
            size += bytes.length;
        }
    }

    /** A number in decimal, and the ASCII character that ends it. */
    public void field(long number, char end) throws IOException {
        if (buffer.length - size < MAX_FIELD) {
            flush();
        }
        if (number < 0) {
            buffer[size++] = '-';
        }
        // Negative, because the lowest long has no positive twin.
        long rest = number < 0 ? number : -number;
        int digits = 1;
        for (long bound = -10; digits < 19 && rest <= bound; bound *= 10) {
            digits++;
        }
        for (int at = size + digits - 1; at >= size; at--, rest /= 10) {
            buffer[at] = (byte) ('0' - rest % 10);
        }
        size += digits;
        buffer[size++] = (byte) end;
    }

    public void flush() throws IOException {
        out.write(buffer, 0, size);
        size = 0;
    }
}
