package dev.sonde.codec.jfr;

import dev.sonde.sample.CallFrame.Kind;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How Sonde's values are spelled in JFR, in both directions. */
final class JfrValues {
    /** What async-profiler gives as a native function's descriptor. Viewers fail on an empty one. */
    static final String NO_DESCRIPTOR = "()L;";

    private static final List<String> PRIMITIVES =
            List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

    private JfrValues() {}

    static String of(Kind kind) {
        return switch (kind) {
            case INTERPRETED -> "Interpreted";
            case COMPILED -> "JIT compiled";
            case INLINED -> "Inlined";
            case NATIVE -> "Native";
            case STUB -> "Stub";
            case KERNEL -> "Kernel";
            case TYPE -> "Type";
        };
    }

    static Kind kind(String description) {
        for (Kind kind : Kind.values()) {
            if (of(kind).equals(description)) {
                return kind;
            }
        }
        return description.equals("C++") ? Kind.NATIVE : Kind.COMPILED;
    }

    static String of(Thread.State state) {
        return switch (state) {
            case NEW -> "STATE_NEW";
            case RUNNABLE -> "STATE_RUNNABLE";
            case BLOCKED -> "STATE_BLOCKED_ON_MONITOR_ENTER";
            case WAITING -> "STATE_PARKED";
            case TIMED_WAITING -> "STATE_SLEEPING";
            case TERMINATED -> "STATE_TERMINATED";
        };
    }

    /** From {@code int[][]} to {@code [[I}, and from {@code a.B} to {@code a/B}. */
    static String internal(String type) {
        int end = type.length();
        while (type.startsWith("[]", end - 2)) {
            end -= 2;
        }
        String element = type.substring(0, end).replace('.', '/');
        if (end == type.length()) {
            // Viewers would parse a leading bracket as an array's.
            return element.startsWith("[") ? element.replace('[', '(').replace(']', ')') : element;
        }
        int primitive = PRIMITIVES.indexOf(element);
        return "[".repeat((type.length() - end) / 2)
                + (primitive < 0 ? 'L' + element + ';' : "ZBCSIJFD".substring(primitive, primitive + 1));
    }

    /** A descriptor that viewers can parse. */
    static String descriptor(String descriptor) {
        try {
            return descriptor.isEmpty()
                    ? NO_DESCRIPTOR
                    : MethodTypeDesc.ofDescriptor(descriptor).descriptorString();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return NO_DESCRIPTOR;
        }
    }

    /** {@code key=value,key=value} by key, with a backslash before a sign that is part of the text. */
    static String of(Map<String, String> labels) {
        List<String> pairs = new ArrayList<>();
        new TreeMap<>(labels).forEach((key, value) -> pairs.add(escaped(key) + '=' + escaped(value)));
        return String.join(",", pairs);
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("=", "\\=").replace(",", "\\,");
    }

    static Map<String, String> labels(String text) {
        Map<String, String> labels = new HashMap<>();
        StringBuilder word = new StringBuilder();
        String key = null;
        for (int i = 0; i <= text.length(); i++) {
            char next = i < text.length() ? text.charAt(i) : ',';
            if (next == '\\' && i + 1 < text.length()) {
                word.append(text.charAt(++i));
            } else if (next == '=' && key == null) {
                key = word.toString();
                word.setLength(0);
            } else if (next == ',' && key != null) {
                labels.put(key, word.toString());
                key = null;
                word.setLength(0);
            } else {
                word.append(next);
            }
        }
        return Map.copyOf(labels);
    }
}
