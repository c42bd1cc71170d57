package dev.sonde.inspect;

import dev.sonde.model.SnippetFrames;
import java.lang.reflect.Array;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Renders values as short text on one line. It calls only final methods of the JDK, and none that may load a class, as
 * {@link Class#getSimpleName} may.
 */
final class Values {
    private static final int MAX_STRING = 200;
    private static final int MAX_ARRAY = 16;

    private Values() {}

    /** A primitive, from its descriptor and its bits. */
    static String primitive(char type, long bits) {
        return switch (type) {
            case 'Z' -> String.valueOf((int) bits != 0);
            case 'C' -> single((char) bits);
            case 'J' -> String.valueOf(bits);
            case 'F' -> String.valueOf(Float.intBitsToFloat((int) bits));
            case 'D' -> String.valueOf(Double.longBitsToDouble(bits));
            default -> String.valueOf((int) bits);
        };
    }

    static String object(@Nullable Object value) {
        if (value == null || !value.getClass().isArray() || Array.getLength(value) > MAX_ARRAY) {
            return single(value);
        }
        StringJoiner elements = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < Array.getLength(value); i++) {
            elements.add(single(Array.get(value, i)));
        }
        return elements.toString();
    }

    private static String single(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case String text -> string(text);
            case Character letter -> '\'' + escaped(letter.toString(), '\'') + '\'';
            case Boolean _, Byte _, Short _, Integer _, Long _, Float _, Double _ -> value.toString();
            case Enum<?> constant when constant.name() != null -> escaped(constant.name(), '\\');
            case Class<?> type -> nameOf(type) + ".class";
            default -> identity(value);
        };
    }

    /**
     * A stopped thread can hold a string whose constructor has not yet set its bytes, which only a failure tells. Its
     * encoding is set later still, so a copy is read, whose length cannot change meanwhile.
     */
    private static String string(String text) {
        try {
            return quoted(new String(text));
        } catch (NullPointerException e) {
            return identity(text);
        }
    }

    private static String identity(Object value) {
        return typeOf(value) + '@' + Integer.toHexString(System.identityHashCode(value));
    }

    private static String typeOf(Object value) {
        String name = nameOf(value.getClass());
        return value.getClass().isArray() ? name.replaceFirst("\\[]", "[" + Array.getLength(value) + "]") : name;
    }

    /** Without the address that follows the name of a hidden class. */
    private static String nameOf(Class<?> type) {
        String name = SnippetFrames.className(type.getTypeName());
        return escaped(name.indexOf('/') < 0 ? name : name.replaceFirst("/\\w+", ""), '\\');
    }

    private static String quoted(String text) {
        if (text.length() <= MAX_STRING) {
            return '"' + escaped(text, '"') + '"';
        }
        int end = MAX_STRING - (Character.isHighSurrogate(text.charAt(MAX_STRING - 1)) ? 1 : 0);
        return '"' + escaped(text.substring(0, end), '"') + "\"... (" + text.length() + " chars)";
    }

    /** As in a Java literal, so that the text cannot end a line, steer a terminal or reorder what stands beside it. */
    static String escaped(String text, char quote) {
        StringBuilder out = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            at += Character.charCount(point);
            switch (point) {
                case '\n' -> out.append("\\n");
                case '\r' -> out.append("\\r");
                case '\t' -> out.append("\\t");
                default -> {
                    if (isInvisible(point)) {
                        for (char unit : Character.toChars(point)) {
                            out.append("\\u").append(HexFormat.of().toHexDigits(unit));
                        }
                    } else {
                        out.append(point == quote || point == '\\' ? "\\" : "").appendCodePoint(point);
                    }
                }
            }
        }
        return out.toString();
    }

    private static boolean isInvisible(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
