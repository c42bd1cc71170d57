package dev.sonde.codec.jfr;

import dev.sonde.model.InputLimits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Reads JFR's encodings anywhere in a file, through a bounded cache of pages, and never past a limit. */
final class Input {
    static final int NULL = 0;
    static final int EMPTY = 1;
    static final int POOLED = 2;
    static final int UTF_8 = 3;
    static final int CHARS = 4;
    static final int LATIN_1 = 5;

    private static final int PAGE = 1 << 14;
    private static final int PAGES = 1 << 12;
    private static final byte[] NO_PAGE = {};

    @SuppressWarnings("ArrayRecordComponent") // pages are never compared
    private record Page(long base, byte[] bytes) {}

    private final SeekableByteChannel channel;
    private final long size;
    private final @Nullable Page[] pages = new Page[PAGES];
    private byte[] page = NO_PAGE;
    private long base;
    private int at;
    private int stop;
    private long limit;

    Input(SeekableByteChannel channel) throws IOException {
        this.channel = channel;
        size = channel.size();
    }

    long size() {
        return size;
    }

    long position() {
        return base + at;
    }

    long left() {
        return limit - position();
    }

    /** Moves to a position, from which it may read up to the end. */
    void span(long position, long end) {
        limit = Math.min(end, size);
        if (position >= base && position - base < page.length) {
            at = (int) (position - base);
            stop = Math.clamp(limit - base, 0, page.length);
        } else {
            page = NO_PAGE;
            base = position;
            at = 0;
            stop = 0;
        }
    }

    CorruptChunkException fault(String cause) {
        return new CorruptChunkException(position(), cause);
    }

    int next() throws IOException {
        if (at >= stop) {
            turnPage();
        }
        return page[at++] & 0xFF;
    }

    private void turnPage() throws IOException {
        long position = position();
        if (position >= limit) {
            throw fault(position >= size ? "the file ends too early" : "a value runs past the end of its event");
        }
        base = position & -PAGE;
        int slot = (int) (position / PAGE % PAGES);
        Page cached = pages[slot];
        if (cached == null || cached.base() != base) {
            cached = load();
            pages[slot] = cached;
        }
        page = cached.bytes();
        span(position, limit);
    }

    private Page load() throws IOException {
        byte[] bytes = new byte[(int) Math.min(PAGE, size - base)];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        channel.position(base);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new IOException("it shrank while it was being read");
            }
        }
        return new Page(base, bytes);
    }

    long fixed(int bytes) throws IOException {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = (value << 8) | next();
        }
        return value;
    }

    long number() throws IOException {
        long value = 0;
        for (int shift = 0; shift < 56; shift += 7) {
            int next = next();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        return value | ((long) next() << 56);
    }

    /** A number of things that follow, each of which takes at least a byte. */
    long count() throws IOException {
        long count = number();
        if (count < 0 || count > left()) {
            throw fault("a length of " + Long.toUnsignedString(count) + " runs past the end of its event");
        }
        return count;
    }

    /** The string that follows the byte for its encoding, unless that is {@link #POOLED}. */
    @Nullable
    String text(int encoding) throws IOException {
        if (encoding == NULL || encoding == EMPTY) {
            return encoding == NULL ? null : "";
        }
        long length = length(encoding);
        InputLimits.NAME.check(encoding == UTF_8 ? length / 3 : length);
        if (encoding == CHARS) {
            char[] chars = new char[(int) length];
            for (int i = 0; i < chars.length; i++) {
                chars[i] = (char) number();
            }
            return new String(chars);
        }
        byte[] bytes = new byte[(int) length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) next();
        }
        String text = new String(bytes, encoding == UTF_8 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
        InputLimits.NAME.check(text.length());
        return text;
    }

    void skipText() throws IOException {
        int encoding = next();
        if (encoding == POOLED) {
            number();
        } else if (encoding == CHARS) {
            for (long left = count(); left > 0; left--) {
                number();
            }
        } else if (encoding > POOLED) {
            long length = length(encoding);
            span(position() + length, limit);
        }
    }

    private long length(int encoding) throws IOException {
        if (encoding < UTF_8 || encoding > LATIN_1) {
            throw fault("a string has the unknown encoding " + encoding);
        }
        return count();
    }
}
