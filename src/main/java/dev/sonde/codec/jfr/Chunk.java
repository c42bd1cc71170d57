package dev.sonde.codec.jfr;

import dev.sonde.model.InputLimits;
import dev.sonde.model.Units;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A part of a file that has its own types and constants. Constants are located at once, and decoded on demand. */
final class Chunk {
    static final int METADATA = 0;
    static final int CHECKPOINT = 1;

    interface Visitor {
        void visit(JfrRecord event) throws IOException;
    }

    final Input in;
    final Header header;
    final long end;

    private final long start;
    private final FileState reading;
    private final LongMap<Type> types = new LongMap<>();
    private final Map<String, Type> named = new HashMap<>();
    private final Set<String> present = new HashSet<>();
    private final NavigableSet<Long> checkpoints = new TreeSet<>();
    private long metadata;
    private long eventsEnd;

    Chunk(Input in, long start, FileState reading) throws IOException {
        this.in = in;
        this.start = start;
        this.reading = reading;
        header = Header.read(in, start);
        boolean whole = header.size() > Header.SIZE && header.size() <= in.size() - start;
        end = whole ? start + header.size() : in.size();
        if (!whole) {
            reading.note(new CorruptChunkException(
                    end, "the file ends inside the chunk that starts at byte " + Units.count(start)));
        }
    }

    /** Finds the types and the constants. */
    void open() throws IOException {
        Set<Long> ids = scan();
        if (eventsEnd < end) {
            checkpointsBeyondDamage();
        }
        // A writer may add types as it goes, so the last description that is whole counts.
        long stated = start + header.metadata();
        if (eventsEnd < end && stated > eventsEnd && isEvent(stated, METADATA)) {
            metadata = stated;
        }
        if (metadata == 0) {
            throw new CorruptChunkException(eventsEnd, "a chunk has no metadata, which says what its events mean");
        }
        enter(metadata);
        skipNumbers(4);
        Type.readAll(in).forEach((id, type) -> {
            types.put(id, type);
            named.put(type.name, type);
            if (ids.contains(id)) {
                present.add(type.name);
            }
        });
        for (long checkpoint : checkpoints) {
            try {
                locateConstants(checkpoint);
            } catch (CorruptChunkException fault) {
                reading.note(fault);
            }
        }
    }

    /** Walks from event to event, which also works in a chunk whose header was never completed. */
    private Set<Long> scan() throws IOException {
        Set<Long> ids = new HashSet<>();
        eventsEnd = start + Header.SIZE;
        try {
            for (long last = -1; eventsEnd < end; ) {
                long next = enter(eventsEnd);
                long id = in.number();
                if (id == METADATA) {
                    metadata = eventsEnd;
                } else if (id == CHECKPOINT) {
                    checkpoints.add(eventsEnd);
                } else if (id != last && ids.size() < 1 << 16) {
                    ids.add(id);
                    last = id;
                }
                eventsEnd = next;
            }
        } catch (CorruptChunkException fault) {
            reading.note(fault);
        }
        return ids;
    }

    /** The header points to the last checkpoint, and each to the one before it. */
    private void checkpointsBeyondDamage() throws IOException {
        long before = end;
        long at = start + header.lastCheckpoint();
        try {
            while (at > eventsEnd && at < before && isEvent(at, CHECKPOINT) && enter(at) <= before) {
                checkpoints.add(at);
                skipNumbers(3);
                before = at;
                at += in.number();
            }
        } catch (CorruptChunkException fault) {
            reading.note(fault);
        }
    }

    private boolean isEvent(long position, int id) throws IOException {
        try {
            enter(position);
            return in.number() == id;
        } catch (CorruptChunkException fault) {
            return false;
        }
    }

    /** Confines the input to an event, after its size, and gives the event's end. */
    private long enter(long position) throws IOException {
        seek(position);
        long size = in.number();
        if (size <= in.position() - position || size > end - position) {
            throw new CorruptChunkException(
                    position, "an event has the impossible size " + Long.toUnsignedString(size));
        }
        in.span(in.position(), position + size);
        return position + size;
    }

    private void skipNumbers(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            in.number();
        }
    }

    private void locateConstants(long checkpoint) throws IOException {
        enter(checkpoint);
        skipNumbers(4);
        in.next();
        for (long pools = in.count(); pools > 0; pools--) {
            Type type = types.get(in.number());
            if (type == null) {
                throw in.fault("constants have a type that the metadata does not describe");
            }
            for (long left = in.count(); left > 0; left--) {
                long key = in.number();
                long position = in.position();
                type.skip(in);
                type.constants.put(key, position);
                InputLimits.SAMPLES.check(type.constants.size());
            }
        }
    }

    boolean hasEvents(String type) {
        return present.contains(type);
    }

    @Nullable
    Type type(String name) {
        return named.get(name);
    }

    String nameOfType(long id) {
        Type type = types.get(id);
        return type == null ? "" : type.name;
    }

    /** Visits the events of some types, in the file's order. */
    void events(Set<String> wanted, Visitor visitor) throws IOException {
        long lastWanted = METADATA;
        for (long position = start + Header.SIZE; position < eventsEnd; ) {
            long next = enter(position);
            long id = in.number();
            if (id != METADATA && id != CHECKPOINT) {
                Type type = types.get(id);
                if (type == null) {
                    reading.noteOnce(position, "an event has a type that the metadata does not describe");
                } else if (id == lastWanted || wanted.contains(type.name)) {
                    lastWanted = id;
                    visitor.visit(new JfrRecord(this, type));
                }
            }
            position = next;
        }
    }

    void seek(long position) {
        in.span(position, end);
    }

    @Nullable
    JfrRecord constant(Type type, long key) throws IOException {
        Long position = type.constants.get(key);
        if (position == null || type.isString()) {
            return null;
        }
        seek(position);
        JfrRecord row = new JfrRecord(this, type);
        reading.spend(in.position() - position);
        return row;
    }

    /** A constant that is a string, or has one as its first field; empty if there is none. */
    String text(Type type, long key) throws IOException {
        String text = type.texts.get(key);
        if (text == null) {
            Long position = type.constants.get(key);
            Type.Field first = type.fieldCount() == 0 ? null : type.field(0);
            boolean wraps = first != null && first.type().isString() && !first.pooled() && !first.array();
            text = position != null && (wraps || type.isString()) ? textAt(position, !type.isString()) : "";
            type.texts.put(key, text);
        }
        return text;
    }

    String textAt(long position, boolean mayBePooled) throws IOException {
        seek(position);
        int encoding = in.next();
        Type strings = type("java.lang.String");
        if (encoding == Input.POOLED && mayBePooled && strings != null) {
            return text(strings, in.number());
        }
        String text = Objects.requireNonNullElse(in.text(encoding), "");
        reading.spend(text.length());
        return text;
    }
}
