package dev.sonde.codec.jfr;

import java.io.IOException;

/** The frames of one stack trace, innermost first. A file has millions, so only a new one becomes a {@link JfrRecord}. */
final class FrameList {
    private static final int POSITION = 0;
    private static final int METHOD = 1;
    private static final int PLACE = 2;
    private static final int WORDS = 3;

    private final Chunk chunk;
    private final Type type;
    private final long[] words;

    /** Reads them from where the chunk's input stands. */
    FrameList(Chunk chunk, Type type, int count) throws IOException {
        this.chunk = chunk;
        this.type = type;
        words = new long[count * WORDS];
        if (count > 0 && type.fieldCount() > chunk.in.left()) {
            throw chunk.in.fault("a value runs past the end of its event");
        }
        long[] values = new long[count == 0 ? 0 : type.fieldCount()];
        int method = type.indexOf("method");
        int kind = type.indexOf("type");
        int line = type.indexOf("lineNumber");
        for (int at = 0; at < words.length; at += WORDS) {
            words[at + POSITION] = chunk.in.position();
            type.readFields(chunk.in, values);
            words[at + METHOD] = method < 0 ? 0 : values[method];
            words[at + PLACE] = (kind < 0 ? 0 : values[kind] << 32) ^ (line < 0 ? 0 : values[line] & 0xFFFFFFFFL);
        }
    }

    int size() {
        return words.length / WORDS;
    }

    long method(int index) {
        return words[index * WORDS + METHOD];
    }

    /** Its kind and its line. */
    long place(int index) {
        return words[index * WORDS + PLACE];
    }

    JfrRecord row(int index) throws IOException {
        chunk.seek(words[index * WORDS + POSITION]);
        return new JfrRecord(chunk, type);
    }
}
