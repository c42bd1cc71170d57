package dev.sonde.codec.otlp;

import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.Frame;
import dev.sonde.model.Stack;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The {@code ProfilesDictionary} of one request. Each table begins with its zero value, and holds nothing twice. */
final class Dictionary {
    private static final int MAPPINGS = 1;
    private static final int LOCATIONS = 2;
    private static final int FUNCTIONS = 3;
    private static final int LINKS = 4;
    private static final int STRINGS = 5;
    private static final int ATTRIBUTES = 6;
    private static final int STACKS = 7;

    private static final int LOCATION_LINES = 3;
    private static final int LOCATION_ATTRIBUTES = 4;
    private static final int LINE_FUNCTION = 1;
    private static final int LINE_NUMBER = 2;
    private static final int FUNCTION_NAME = 1;
    private static final int FUNCTION_SYSTEM_NAME = 2;
    private static final int STACK_LOCATIONS = 1;
    private static final int ATTRIBUTE_KEY = 1;
    private static final int ATTRIBUTE_VALUE = 2;
    private static final int VALUE_TEXT = 1;
    private static final int VALUE_NUMBER = 3;
    private static final int LINK_TRACE = 1;
    private static final int LINK_SPAN = 2;

    private final ProtoWriter message = new ProtoWriter();
    private final Map<Integer, Map<ByteBuffer, Integer>> tables = new HashMap<>();
    private final Map<Frame, Integer> locations = new HashMap<>();
    private final Map<Stack, Integer> stacks = new HashMap<>();

    Dictionary() {
        for (int table : new int[] {MAPPINGS, LOCATIONS, FUNCTIONS, STRINGS, ATTRIBUTES, STACKS}) {
            index(table, new byte[0]);
        }
        link(new byte[16], new byte[8]);
    }

    /** An {@code AnyValue}. */
    static ProtoWriter value(String text) {
        return new ProtoWriter().text(VALUE_TEXT, text);
    }

    /** An {@code AnyValue}, of a number that is not 0. */
    static ProtoWriter value(long number) {
        return new ProtoWriter().number(VALUE_NUMBER, number);
    }

    ProtoWriter message() {
        return message;
    }

    int string(String text) {
        return index(STRINGS, text.getBytes(StandardCharsets.UTF_8));
    }

    int attribute(String key, ProtoWriter value) {
        ProtoWriter attribute = new ProtoWriter().number(ATTRIBUTE_KEY, string(key));
        return index(ATTRIBUTES, attribute.message(ATTRIBUTE_VALUE, value).toBytes());
    }

    int link(byte[] traceId, byte[] spanId) {
        return index(
                LINKS,
                new ProtoWriter()
                        .bytes(LINK_TRACE, traceId)
                        .bytes(LINK_SPAN, spanId)
                        .toBytes());
    }

    int stack(Stack innermost) {
        return stacks.computeIfAbsent(innermost, _ -> {
            ProtoWriter indices = new ProtoWriter();
            for (Stack stack = innermost; stack != null; stack = stack.caller()) {
                indices.varint(locations.computeIfAbsent(stack.frame(), this::location));
            }
            return index(
                    STACKS, new ProtoWriter().message(STACK_LOCATIONS, indices).toBytes());
        });
    }

    private int location(Frame frame) {
        ProtoWriter function = new ProtoWriter().number(FUNCTION_NAME, string(frame.name()));
        if (!frame.descriptor().isEmpty()) {
            function.number(FUNCTION_SYSTEM_NAME, string(frame.name() + frame.descriptor()));
        }
        ProtoWriter line = new ProtoWriter()
                .number(LINE_FUNCTION, index(FUNCTIONS, function.toBytes()))
                .number(LINE_NUMBER, Math.max(0, frame.line()));
        String type = switch (frame.kind()) {
            case NATIVE -> "native";
            case KERNEL -> "kernel";
            default -> "jvm";
        };
        ProtoWriter location = new ProtoWriter()
                .message(LOCATION_LINES, line)
                .message(LOCATION_ATTRIBUTES, new ProtoWriter().varint(attribute("profile.frame.type", value(type))));
        return index(LOCATIONS, location.toBytes());
    }

    private int index(int table, byte[] entry) {
        Map<ByteBuffer, Integer> known = tables.computeIfAbsent(table, _ -> new HashMap<>());
        Integer index = known.putIfAbsent(ByteBuffer.wrap(entry), known.size());
        if (index != null) {
            return index;
        }
        message.bytes(table, entry);
        return known.size() - 1;
    }
}
