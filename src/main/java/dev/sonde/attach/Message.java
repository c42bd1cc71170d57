package dev.sonde.attach;

import dev.sonde.dynamic.DynamicAgent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the command and the target say to each other: a kind, a length and that many bytes. */
record Message(byte kind, ByteBuffer body) {
    // From the command. It opens with one of the first three.
    static final byte RECORD = 'r';
    static final byte WATCH = 'w';
    static final byte INSPECT = 'i';
    static final byte TABLE = 't';
    static final byte FINISH = 'f';

    // From the target.
    static final byte STARTED = 'S';
    static final byte TEXT = 'T';
    static final byte PART = 'P';
    static final byte END_OF_PROFILE = 'E';
    static final byte EXITING = 'X';
    static final byte DONE = 'D';
    static final byte FAILED = DynamicAgent.FAILED;

    private static final int HEADER = 1 + Integer.BYTES;
    private static final int LONGEST = 64 << 20;
    private static final String SEPARATOR = "\0";

    static Message of(byte kind) {
        return of(kind, "");
    }

    static Message of(byte kind, String text) {
        return new Message(kind, StandardCharsets.UTF_8.encode(text));
    }

    static Message of(byte kind, List<String> words) {
        return of(kind, String.join(SEPARATOR, words));
    }

    String text() {
        return StandardCharsets.UTF_8.decode(body.duplicate()).toString();
    }

    List<String> words() {
        return List.of(text().split(SEPARATOR, -1));
    }

    void writeTo(SocketChannel channel) throws IOException {
        ByteBuffer all = ByteBuffer.allocate(HEADER + body.remaining());
        all.put(kind).putInt(body.remaining()).put(body.duplicate()).flip();
        while (all.hasRemaining()) {
            channel.write(all);
        }
    }

    /** Null once the other side has closed. */
    static @Nullable Message readFrom(SocketChannel channel) throws IOException {
        ByteBuffer header = read(channel, HEADER);
        if (header == null) {
            return null;
        }
        int length = header.getInt(1);
        if (length < 0 || length > LONGEST) {
            throw new IOException("a message has a length of " + length);
        }
        ByteBuffer body = read(channel, length);
        return body == null ? null : new Message(header.get(0), body);
    }

    private static @Nullable ByteBuffer read(SocketChannel channel, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                return null;
            }
        }
        return bytes.flip();
    }
}
