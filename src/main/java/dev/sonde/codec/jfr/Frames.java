package dev.sonde.codec.jfr;

import dev.sonde.model.ClassNames;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Stack;
import dev.sonde.sample.CallFrame.Kind;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes stacks of one chunk's stack traces. */
final class Frames {
    /** Sonde's pool of the names as they were, under the keys of the methods that are spelled for viewers. */
    static final String EXACT_METHOD = "sonde.types.Method";

    static final Frame NO_STACK = Frame.marker("no stack trace");

    private static final Frame UNKNOWN = Frame.marker("unknown method");
    private static final String LAMBDA = "$$Lambda";

    /** What async-profiler puts in place of frames that it could not walk. */
    private static final Pattern FAILURE =
            Pattern.compile("(unknown|not_walkable)(_not)?_Java|unknown|no_Java_frame|break_\\w+|GC_active");

    private record Method(Frame frame, boolean hasOwnKind, LongMap<Frame> places) {}

    private final Chunk chunk;
    private final FileState reading;
    private final @Nullable Type exact;
    private final LongMap<Stack> traces = new LongMap<>();
    private final LongMap<Method> methods = new LongMap<>();
    private final LongMap<Kind> kinds = new LongMap<>();
    private final LongMap<Frame> types = new LongMap<>();
    private final @Nullable Frame[] recent;
    private final long[] recentKeys;
    private final Map<Stack, Flaw> flaws = new HashMap<>();

    Frames(Chunk chunk, FileState reading) {
        this.chunk = chunk;
        this.reading = reading;
        exact = chunk.type(EXACT_METHOD);
        // In proportion to the chunk, since a file may have many small ones.
        recent = new Frame[Integer.highestOneBit(Math.clamp(chunk.header.size() / 64, 1, 1 << 15))];
        recentKeys = new long[2 * recent.length];
    }

    /** Null if the event has no trace, or one without frames. */
    @Nullable
    Stack trace(JfrRecord event) throws IOException {
        long key = event.number("stackTrace");
        Stack stack = traces.get(key);
        if (stack == null) {
            JfrRecord trace = event.constant("stackTrace");
            stack = trace == null ? null : stack(trace);
            if (stack != null) {
                traces.put(key, stack);
            }
        }
        return stack;
    }

    /** What a trace shows to be wrong with it. */
    Flaw flaw(Stack trace) {
        return flaws.getOrDefault(trace, Flaw.NONE);
    }

    private @Nullable Stack stack(JfrRecord trace) throws IOException {
        FrameList rows = trace.frames();
        reading.countFrames(rows.size());
        boolean truncated = trace.number("truncated") != 0;
        Stack stack = truncated ? reading.stacks.call(null, Frame.TRUNCATED) : null;
        Flaw flaw = truncated ? Flaw.TRUNCATED : Flaw.NONE;
        for (int i = rows.size() - 1; i >= 0; i--) {
            Frame frame = frame(rows, i);
            if (frame.kind() == Kind.STUB && frame.name().startsWith("[")) {
                flaw = Flaw.BROKEN;
            }
            stack = reading.stacks.call(stack, frame);
        }
        if (stack != null && flaw != Flaw.NONE) {
            flaws.put(stack, flaw);
        }
        return stack;
    }

    private Frame frame(FrameList rows, int index) throws IOException {
        long method = rows.method(index);
        long place = rows.place(index);
        int slot = (int) (method + place * 0x9E3779B1L) & (recent.length - 1);
        Frame frame = recent[slot];
        if (frame == null || recentKeys[2 * slot] != method || recentKeys[2 * slot + 1] != place) {
            frame = frame(rows.row(index));
            recent[slot] = frame;
            recentKeys[2 * slot] = method;
            recentKeys[2 * slot + 1] = place;
        }
        return frame;
    }

    private Frame frame(JfrRecord row) throws IOException {
        long typeKey = row.number("type");
        Kind kind = kinds.get(typeKey);
        if (kind == null) {
            kind = JfrValues.kind(row.text("type"));
            kinds.put(typeKey, kind);
        }
        long key = row.number("method");
        Method method = methods.get(key);
        if (method == null) {
            method = method(row, key, kind);
            reading.spend(method.frame().name().length());
            methods.put(key, method);
        }
        if (method.hasOwnKind()) {
            return method.frame();
        }
        int line = (int) row.number("lineNumber");
        long place = (typeKey << 32) ^ Integer.toUnsignedLong(line);
        Frame frame = method.places().get(place);
        if (frame == null) {
            frame = method.frame().at(exact == null && line <= 0 ? Frame.NO_LINE : line, kind);
            method.places().put(place, frame);
        }
        return frame;
    }

    private Method method(JfrRecord frame, long key, Kind kind) throws IOException {
        JfrRecord own = exact == null ? null : chunk.constant(exact, key);
        if (own != null) {
            return placed(
                    own.number("className") == 0
                            ? Frame.function(own.text("name"), kind)
                            : Frame.method(own.text("className"), own.text("name"), own.text("descriptor"), 0, kind));
        }
        JfrRecord method = frame.constant("method");
        String name = method == null ? "" : method.text("name");
        if (method == null || name.isEmpty()) {
            return new Method(UNKNOWN, true, new LongMap<>());
        }
        JfrRecord type = method.constant("type");
        String className = type == null ? "" : type.text("name");
        String descriptor = method.text("descriptor");
        // async-profiler gives a function its library as the class, and a descriptor that no method can have.
        boolean madeUp = descriptor.endsWith(")L;");
        if (className.isEmpty() || (madeUp && exact == null)) {
            return new Method(function(name, className, kind), true, new LongMap<>());
        }
        reading.spend(className.length());
        return placed(Frame.method(ClassNames.readable(stem(className)), name, madeUp ? "" : descriptor, 0, kind));
    }

    private static Method placed(Frame frame) {
        return new Method(frame, false, new LongMap<>());
    }

    private static Frame function(String name, String library, Kind kind) {
        if (kind == Kind.KERNEL) {
            return Frame.function(name, kind);
        }
        if (!library.isEmpty() || name.startsWith("/") || name.contains("::")) {
            return Frame.function(name, Kind.NATIVE);
        }
        return FAILURE.matcher(name).matches() ? Frame.marker(name) : Frame.function(name, Kind.STUB);
    }

    /** The frame for the class that a field refers to. */
    Frame type(@Nullable JfrRecord holder, String field) throws IOException {
        long key = holder == null ? 0 : holder.number(field);
        Frame frame = types.get(key);
        if (frame == null) {
            JfrRecord type = holder == null ? null : holder.constant(field);
            String name = type == null ? "" : type.text("name");
            reading.spend(name.length());
            frame = Frame.function(name.isEmpty() ? "[unknown class]" : ClassNames.readableType(stem(name)), Kind.TYPE);
            types.put(key, frame);
        }
        return frame;
    }

    /** JFR follows a hidden class's name with numbers of its own, and JDKs before 21 number their lambdas. */
    private static String stem(String name) {
        int lambda = name.indexOf(LAMBDA);
        int after = lambda + LAMBDA.length();
        if (lambda >= 0 && after < name.length() && "$+/.".indexOf(name.charAt(after)) >= 0) {
            return name.substring(0, after) + (name.endsWith(";") ? ";" : "");
        }
        int end = name.length();
        for (int i = end - 1; i > 0; i--) {
            char next = name.charAt(i);
            if ((next == '.' || next == '/') && i < end - 1) {
                end = i;
            } else if (next < '0' || next > '9') {
                break;
            }
        }
        return name.substring(0, end);
    }
}
