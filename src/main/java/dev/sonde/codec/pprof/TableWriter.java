package dev.sonde.codec.pprof;

import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.Frame;
import dev.sonde.model.Stack;
import dev.sonde.sample.CallFrame.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers strings, functions and locations, and writes each when it is first needed. */
final class TableWriter {
    private final ProtoWriter out;
    private final Map<String, Integer> strings = new HashMap<>();
    private final Map<Frame, Integer> functions = new HashMap<>();
    private final Map<Frame, Integer> plainLocations = new HashMap<>();
    private final Map<List<Frame>, Integer> inliningLocations = new HashMap<>();
    private final List<Frame> lines = new ArrayList<>();
    private int locations;

    TableWriter(ProtoWriter out) {
        this.out = out;
        out.text(Schema.STRING, "");
    }

    /** Never 0, which means that there is no string: a label's value may be empty. */
    int string(String text) {
        Integer index = strings.get(text);
        if (index == null) {
            index = strings.size() + 1;
            strings.put(text, index);
            out.text(Schema.STRING, text);
        }
        return index;
    }

    /** pprof takes the first for the program's own. */
    void writeMappings() {
        writeMapping(Kind.COMPILED);
        for (Kind kind : Kind.values()) {
            if (kind != Kind.COMPILED) {
                writeMapping(kind);
            }
        }
    }

    private void writeMapping(Kind kind) {
        ProtoWriter mapping = new ProtoWriter()
                .number(Schema.ID, mapping(kind))
                .number(Schema.MAPPING_FILE, string(Schema.mapping(kind)));
        for (int flag = Schema.MAPPING_HAS_FUNCTIONS; flag <= Schema.MAPPING_HAS_INLINE_FRAMES; flag++) {
            mapping.number(flag, 1);
        }
        out.message(Schema.MAPPING, mapping);
    }

    @SuppressWarnings("EnumOrdinal") // the file itself says what each id stands for
    private static int mapping(Kind kind) {
        return kind.ordinal() + 1;
    }

    /** Packs the ids of a stack's locations. Inlined frames share the location of the frame that holds them. */
    void pack(Stack innermost, ProtoWriter ids) {
        for (Stack stack = innermost; stack != null; stack = stack.caller()) {
            lines.add(stack.frame());
            if (stack.frame().kind() != Kind.INLINED || stack.caller() == null) {
                ids.varint(location());
                lines.clear();
            }
        }
    }

    private int location() {
        Integer known = lines.size() == 1 ? plainLocations.get(lines.getFirst()) : inliningLocations.get(lines);
        if (known != null) {
            return known;
        }
        int id = ++locations;
        if (lines.size() == 1) {
            plainLocations.put(lines.getFirst(), id);
        } else {
            inliningLocations.put(List.copyOf(lines), id);
        }
        ProtoWriter location = new ProtoWriter()
                .number(Schema.ID, id)
                .number(Schema.LOCATION_MAPPING, mapping(lines.getLast().kind()));
        for (Frame frame : lines) {
            location.message(
                    Schema.LOCATION_LINE,
                    new ProtoWriter()
                            .number(Schema.LINE_FUNCTION, function(frame))
                            .number(Schema.LINE_NUMBER, Math.max(0, frame.line())));
        }
        out.message(Schema.LOCATION, location);
        return id;
    }

    private int function(Frame frame) {
        Frame method = frame.at(Frame.NO_LINE, Kind.COMPILED);
        Integer known = functions.get(method);
        if (known != null) {
            return known;
        }
        int id = functions.size() + 1;
        functions.put(method, id);
        ProtoWriter function =
                new ProtoWriter().number(Schema.ID, id).number(Schema.FUNCTION_NAME, string(frame.name()));
        if (!frame.className().isEmpty()) {
            String whole = frame.className() + Schema.CLASS_END + frame.methodName() + frame.descriptor();
            function.number(Schema.FUNCTION_SYSTEM_NAME, string(whole))
                    .number(Schema.FUNCTION_FILE, string(likelySource(frame.className())));
        }
        out.message(Schema.FUNCTION, function);
        return id;
    }

    /** A profile holds no names of source files, and pprof lists no lines without one. */
    private static String likelySource(String className) {
        int nested = className.indexOf('$', className.lastIndexOf('.') + 2);
        return (nested < 0 ? className : className.substring(0, nested)).replace('.', '/') + ".java";
    }
}
