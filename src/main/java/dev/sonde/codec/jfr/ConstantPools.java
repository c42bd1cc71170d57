package dev.sonde.codec.jfr;

import dev.sonde.model.Frame;
import dev.sonde.model.InputLimits;
import dev.sonde.model.Origin;
import dev.sonde.model.Stack;
import dev.sonde.sample.CallFrame.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives keys to what events refer to, and writes the checkpoint event that holds it. The key 0 is null. */
final class ConstantPools {
    private static final int ACC_NATIVE = 0x100;

    /** In the order of their keys, which async-profiler's converter takes to be its own. */
    private static final List<Kind> KINDS =
            List.of(Kind.INTERPRETED, Kind.COMPILED, Kind.INLINED, Kind.NATIVE, Kind.STUB, Kind.KERNEL, Kind.TYPE);

    /** The keys that stand for an origin. */
    record Owner(int thread, int standardState, int state, int labels) {}

    /** The keys that stand for a stack. Its innermost frame, if it is a class, is not in the trace. */
    record Place(int trace, int standardType, int type) {}

    private record Method(String name, String className, String descriptor) {}

    private record Named(long id, String name) {}

    private record Code(int method, int kind) {}

    private static final class Pool {
        final Map<Object, Integer> keys = new HashMap<>();
        final Output content = new Output();
        int count;

        /** Starts an entry whose key is the new count. */
        Output add() {
            return content.number(++count);
        }

        int key(Object value, Consumer<Output> fields) {
            Integer known = keys.get(value);
            if (known != null) {
                return known;
            }
            fields.accept(add());
            keys.put(value, count);
            return count;
        }

        int text(String text) {
            return key(text, out -> out.text(text));
        }
    }

    private final Map<String, Pool> pools = new LinkedHashMap<>();
    private final Pool symbols = pool("jdk.types.Symbol");
    private final Pool kinds = pool("jdk.types.FrameType");
    private final Pool states = pool("jdk.types.ThreadState");
    private final Pool threads = pool("java.lang.Thread");
    private final Pool loaders = pool("jdk.types.ClassLoader");
    private final Pool packages = pool("jdk.types.Package");
    private final Pool classes = pool("java.lang.Class");
    private final Pool methods = pool("jdk.types.Method");
    private final Pool exactMethods = pool(Frames.EXACT_METHOD);
    private final Pool traces = pool("jdk.types.StackTrace");
    private final Pool objects = pool("jdk.types.OldObject");

    // By identity, which is quick; an equal copy finds the same keys in the pools.
    private final IdentityHashMap<Origin, Owner> owners = new IdentityHashMap<>();
    private final IdentityHashMap<Stack, Place> places = new IdentityHashMap<>();
    private final IdentityHashMap<Frame, Code> codes = new IdentityHashMap<>();
    private long frames;

    ConstantPools() {
        for (int key = 0; key < KINDS.size(); key++) {
            kinds.content.number(key).text(JfrValues.of(KINDS.get(key)));
        }
        kinds.count = KINDS.size();
    }

    private Pool pool(String type) {
        return pools.computeIfAbsent(type, _ -> new Pool());
    }

    int symbol(String text) {
        return symbols.text(text);
    }

    int standardState(String name) {
        return states.text(name);
    }

    Owner owner(Origin origin) {
        return owners.computeIfAbsent(origin, this::newOwner);
    }

    private Owner newOwner(Origin origin) {
        long id = origin.threadId();
        String name = origin.threadName();
        // Viewers tell threads apart by the system's id, so a Java thread has its own id there too.
        int thread = threads.key(
                new Named(id, name),
                out -> out.text(name).number(id < 0 ? -id : id).text(name).number(Math.max(id, 0)));
        return new Owner(
                thread,
                standardState(JfrValues.of(origin.state())),
                symbol(origin.state().name()),
                origin.labels().isEmpty() ? 0 : symbol(JfrValues.of(origin.labels())));
    }

    Place place(Stack stack) throws IOException {
        Place place = places.get(stack);
        if (place == null) {
            Frame leaf = stack.frame();
            place = leaf.kind() == Kind.TYPE && leaf.equals(Frame.function(leaf.name(), Kind.TYPE))
                    ? new Place(trace(stack.caller()), type(leaf), symbol(leaf.name()))
                    : new Place(trace(stack), 0, 0);
            places.put(stack, place);
        }
        return place;
    }

    /** Viewers need a class for an allocation or a lock, even if the profile names none. */
    int standardType(Place place) {
        return place.standardType() != 0 ? place.standardType() : type(Frame.function("unknown", Kind.TYPE));
    }

    /** Viewers tell objects apart by address, which is not known, so each has its number there. */
    int object(Place place) {
        objects.add()
                .number(objects.count)
                .number(standardType(place))
                .text(null)
                .number(0);
        return objects.count;
    }

    private int trace(@Nullable Stack innermost) throws IOException {
        if (innermost == null) {
            return 0;
        }
        Integer known = traces.keys.get(innermost);
        if (known != null) {
            return known;
        }
        int depth = 1;
        Stack root = innermost;
        for (Stack caller = root.caller(); caller != null; caller = caller.caller()) {
            root = caller;
            depth++;
        }
        boolean truncated = depth > 1 && root.frame().equals(Frame.TRUNCATED);
        int count = truncated ? depth - 1 : depth;
        frames += count;
        InputLimits.DEPTH.check(count);
        InputLimits.STACKS.check(frames);
        Output out = traces.add().number(truncated ? 1 : 0).number(count);
        for (Stack stack = innermost; stack != null && count-- > 0; stack = stack.caller()) {
            Code code = code(stack.frame());
            out.number(code.method()).integer(stack.frame().line()).number(0).number(code.kind());
        }
        traces.keys.put(innermost, traces.count);
        return traces.count;
    }

    private Code code(Frame frame) {
        Code code = codes.get(frame);
        if (code == null) {
            Method method = new Method(frame.name(), frame.className(), frame.descriptor());
            code = new Code(methods.key(method, out -> method(frame, out)), KINDS.indexOf(frame.kind()));
            codes.put(frame, code);
        }
        return code;
    }

    private void method(Frame frame, Output out) {
        int name = symbol(frame.methodName());
        out.number(type(frame.className(), frame.isInJdk()))
                .number(name)
                .number(symbol(JfrValues.descriptor(frame.descriptor())))
                .number(frame.kind() == Kind.NATIVE ? ACC_NATIVE : 0)
                .number(0);
        int className = frame.name().equals(frame.methodName()) ? 0 : symbol(frame.className());
        exactMethods.add().number(className).number(name).number(symbol(frame.descriptor()));
    }

    private int type(Frame leaf) {
        return type(leaf.name(), Frame.method(leaf.name(), "", "", 0, Kind.TYPE).isInJdk());
    }

    /** The JDK's views find the application's frames by their class loader. */
    private int type(String name, boolean inJdk) {
        return classes.key(name, out -> {
            String internal = JfrValues.internal(name);
            String loader = inJdk || name.isEmpty() ? "bootstrap" : "app";
            int slash = internal.startsWith("[") ? -1 : internal.lastIndexOf('/');
            String folder = internal.substring(0, Math.max(0, slash));
            out.number(loaders.key(loader, entry -> entry.number(0).number(symbol(loader))))
                    .number(symbol(internal))
                    .number(folder.isEmpty() ? 0 : packages.key(folder, entry -> entry.number(symbol(folder))))
                    .number(0);
        });
    }

    /** The parts of the event, in order. */
    List<Output> checkpoint(Schema schema) {
        pools.values().removeIf(pool -> pool.count == 0); // the JDK refuses an empty one
        List<Output> parts = new ArrayList<>();
        // Time, duration, the distance to the checkpoint before, and flags.
        parts.add(new Output()
                .number(Chunk.CHECKPOINT)
                .number(0)
                .number(0)
                .number(0)
                .number(1));
        parts.add(new Output().number(pools.size()));
        pools.forEach((type, pool) -> {
            parts.add(new Output().number(schema.id(type)).number(pool.count));
            parts.add(pool.content);
        });
        parts.addFirst(
                new Output().sizeOfEvent(parts.stream().mapToLong(Output::size).sum()));
        return parts;
    }
}
