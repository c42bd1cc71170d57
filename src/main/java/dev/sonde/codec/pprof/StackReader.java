package dev.sonde.codec.pprof;

import dev.sonde.model.Frame;
import dev.sonde.model.InputLimits;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.sample.CallFrame.Kind;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns lists of location ids into stacks. */
final class StackReader {
    private static final Frame UNKNOWN = Frame.marker("unknown");
    private static final Map<String, Kind> KINDS =
            Arrays.stream(Kind.values()).collect(Collectors.toUnmodifiableMap(Schema::mapping, kind -> kind));
    private static final Pattern JVM_SOURCE = Pattern.compile("|.*\\.(java|kt|scala|groovy|clj)");
    private static final Pattern JVM_METHOD =
            Pattern.compile("([\\w$./]+)\\.(<init>|<clinit>|(?!so$)[A-Za-z_$][\\w$]*+)(\\([^.]*+)?");

    private final Contents file;
    private final boolean sondes;
    private final StackTable table = new StackTable(Integer.MAX_VALUE);
    private final Map<LongBuffer, Stack> stacks = new HashMap<>();
    private final Map<Long, Frame[]> locations = new HashMap<>();
    private final Map<Frame, Frame> distinct = new HashMap<>();
    private final Map<Long, Frame> functions = new HashMap<>();

    /** Most writers number their locations from 1. */
    private final Frame[][] denseLocations;

    private long[] lastIds = {};
    private @Nullable Stack last;
    private long frames;

    StackReader(Contents file, boolean sondes) {
        this.file = file;
        this.sondes = sondes;
        denseLocations = new Frame[file.locations.size() + 1][];
    }

    /** @param ids innermost first */
    Stack stack(long[] ids, int count) throws InputLimits.ExceededException {
        if (last != null && Arrays.equals(ids, 0, count, lastIds, 0, lastIds.length)) {
            return last;
        }
        lastIds = Arrays.copyOf(ids, count);
        LongBuffer key = LongBuffer.wrap(lastIds);
        Stack stack = stacks.get(key);
        if (stack == null) {
            stack = build(lastIds);
            stacks.put(key, stack);
        }
        last = stack;
        return stack;
    }

    private Stack build(long[] ids) throws InputLimits.ExceededException {
        Stack stack = null;
        int depth = 0;
        for (int i = ids.length - 1; i >= 0; i--) {
            Frame[] lines = lines(ids[i]);
            depth += lines.length;
            InputLimits.DEPTH.check(depth);
            for (int line = lines.length - 1; line >= 0; line--) {
                stack = table.call(stack, lines[line]);
            }
        }
        frames += depth;
        InputLimits.STACKS.check(frames);
        return stack != null ? stack : table.call(null, UNKNOWN);
    }

    private Frame[] lines(long id) {
        boolean dense = id >= 0 && id < denseLocations.length;
        Frame[] lines = dense ? denseLocations[(int) id] : locations.get(id);
        if (lines == null) {
            lines = location(id).toArray(new Frame[0]);
            for (int i = 0; i < lines.length; i++) {
                lines[i] = distinct.computeIfAbsent(lines[i], frame -> frame);
            }
            if (dense) {
                denseLocations[(int) id] = lines;
            } else {
                locations.put(id, lines);
            }
        }
        return lines;
    }

    private List<Frame> location(long id) {
        Contents.Location location = file.locations.get(id);
        if (location == null) {
            file.damaged("location " + id + " is missing, and shows as " + UNKNOWN);
            return List.of(UNKNOWN);
        }
        long[] mapping = file.mappings.get(location.mapping());
        String binary = mapping == null ? "" : file.string(mapping[Schema.MAPPING_FILE]);
        if (location.lines().isEmpty()) {
            String address = "0x" + Long.toHexString(location.address());
            String name = binary.substring(binary.lastIndexOf('/') + 1);
            return List.of(Frame.function(name.isEmpty() ? address : name + '@' + address, kind(binary, Kind.NATIVE)));
        }
        List<Frame> lines = new ArrayList<>(location.lines().size());
        for (long[] line : location.lines()) {
            Frame function = functions.computeIfAbsent(line[Schema.LINE_FUNCTION], this::function);
            long number = line[Schema.LINE_NUMBER];
            boolean outermost = lines.size() == location.lines().size() - 1;
            lines.add(function.at(
                    number > 0 && number <= Integer.MAX_VALUE ? (int) number : Frame.NO_LINE,
                    outermost ? kind(binary, function.kind()) : Kind.INLINED));
        }
        return lines;
    }

    private Kind kind(String binary, Kind otherwise) {
        if (sondes) {
            return KINDS.getOrDefault(binary, otherwise);
        }
        return binary.startsWith("[kernel") ? Kind.KERNEL : otherwise;
    }

    private Frame function(long id) {
        long[] function = file.functions.get(id);
        if (function == null) {
            file.damaged("function " + id + " is missing, and shows as " + UNKNOWN);
            return UNKNOWN;
        }
        String name = file.string(function[Schema.FUNCTION_NAME]);
        String whole = file.string(function[Schema.FUNCTION_SYSTEM_NAME]);
        if (sondes) {
            return sondesFunction(name, whole);
        }
        String shown = name.isEmpty() ? whole : name;
        return shown.isEmpty() ? UNKNOWN : othersFunction(shown, file.string(function[Schema.FUNCTION_FILE]));
    }

    private static Frame sondesFunction(String name, String whole) {
        int end = Arrays.mismatch(name.toCharArray(), whole.toCharArray());
        if (end < 0
                || end >= name.length()
                || whole.length() < name.length()
                || whole.charAt(end) != Schema.CLASS_END) {
            return Frame.function(name, Kind.NATIVE);
        }
        String descriptor = whole.substring(name.length());
        return Frame.method(name.substring(0, end), name.substring(end + 1), descriptor, Frame.NO_LINE, Kind.COMPILED);
    }

    private static Frame othersFunction(String name, String source) {
        Matcher method = JVM_METHOD.matcher(name);
        if (!JVM_SOURCE.matcher(source).matches() || !method.matches()) {
            return Frame.function(name, name.startsWith("[") && name.endsWith("]") ? Kind.STUB : Kind.NATIVE);
        }
        String descriptor = Objects.requireNonNullElse(method.group(3), "");
        return Frame.method(
                method.group(1).replace('/', '.'), method.group(2), descriptor, Frame.NO_LINE, Kind.COMPILED);
    }
}
