package dev.sonde.codec.jfr;

import dev.sonde.model.InputLimits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An event or a constant. Fields are asked for by name, since each writer and version has its own. */
final class JfrRecord {
    private final Chunk chunk;
    private final Type type;
    private final long[] values;
    private final long position;

    /** Reads it from where the chunk's input stands. */
    JfrRecord(Chunk chunk, Type type) throws IOException {
        this.chunk = chunk;
        this.type = type;
        position = chunk.in.position();
        if (type.fieldCount() > chunk.in.left()) {
            throw fault("a value runs past the end of its event");
        }
        values = new long[type.fieldCount()];
        type.readFields(chunk.in, values);
    }

    String typeName() {
        return type.name;
    }

    CorruptChunkException fault(String cause) {
        return new CorruptChunkException(position, cause);
    }

    boolean has(String field) {
        return type.indexOf(field) >= 0;
    }

    /** A number, or the key of a constant; 0 if there is no such field. */
    long number(String field) {
        int index = type.indexOf(field);
        return index < 0 ? 0 : values[index];
    }

    long atLeast(long least, String field) throws CorruptChunkException {
        long value = number(field);
        if (value < least) {
            throw fault("an event's " + field + " is " + value);
        }
        return value;
    }

    /** The constant that a field refers to, if the chunk has it. */
    @Nullable
    JfrRecord constant(String field) throws IOException {
        int index = type.indexOf(field);
        return index < 0 || !type.field(index).pooled()
                ? null
                : chunk.constant(type.field(index).type(), values[index]);
    }

    /** A string, or a constant that wraps one; empty if there is none. */
    String text(String field) throws IOException {
        int index = type.indexOf(field);
        if (index < 0 || type.field(index).array()) {
            return "";
        }
        Type.Field known = type.field(index);
        if (known.pooled()) {
            return chunk.text(known.type(), values[index]);
        }
        return known.type().isString() ? chunk.textAt(values[index], true) : "";
    }

    /** The frames of a stack trace. */
    FrameList frames() throws IOException {
        int index = type.indexOf("frames");
        if (index < 0 || !type.field(index).array() || type.field(index).pooled()) {
            throw fault("a stack trace has no list of frames");
        }
        chunk.seek(values[index]);
        long count = chunk.in.count();
        InputLimits.DEPTH.check(count);
        return new FrameList(chunk, type.field(index).type(), (int) count);
    }
}
