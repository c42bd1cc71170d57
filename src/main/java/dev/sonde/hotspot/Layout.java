package dev.sonde.hotspot;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out {@code layout.txt}, the one table of what the walker reads, for the running VM. */
public final class Layout {
    private final @Nullable VmStructs structs;
    private final Internals internals;
    private final Map<String, Long> values = new HashMap<>(256);

    private Layout(@Nullable VmStructs structs, Internals internals) {
        this.structs = structs;
        this.internals = internals;
    }

    /** A value for each row's name. */
    static Map<String, Long> of(VmStructs structs, Internals internals) throws UnknownVmException {
        return new Layout(structs, internals).read(table());
    }

    /** The same for the last rows, which lead to a thread's id, name and labels on any VM. */
    public static Map<String, Long> ofIdentities(Internals internals) throws UnknownVmException {
        String table = table();
        return new Layout(null, internals).read(table.substring(table.indexOf("# On any VM")));
    }

    private Map<String, Long> read(String rows) throws UnknownVmException {
        for (String row : rows.split("\n", -1)) {
            if (!row.isBlank() && !row.startsWith("#")) {
                add(row);
            }
        }
        return values;
    }

    private static String table() {
        try (InputStream in = Objects.requireNonNull(Layout.class.getResourceAsStream("layout.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(String row) throws UnknownVmException {
        String[] words = words(row);
        if (!values.containsKey(words[0]) && applies(words[1])) {
            values.put(words[0], evaluate(words));
        }
    }

    private static String[] words(String row) {
        String line = row.strip();
        for (int length = 0; length != line.length(); line = line.replace("  ", " ")) {
            length = line.length();
        }
        return line.split(" ");
    }

    private boolean applies(String condition) {
        int version = Runtime.version().feature();
        for (String part : condition.split(",", -1)) {
            boolean holds = Character.isDigit(part.charAt(0))
                    ? version <= Integer.parseInt(part)
                    : part.equals("-") || Objects.requireNonNull(structs).isOn(part);
            if (!holds) {
                return false;
            }
        }
        return true;
    }

    private long evaluate(String[] words) throws UnknownVmException {
        long value = 0;
        for (int i = 2; i < words.length; i++) {
            value = switch (words[i]) {
                case "->" -> Memory.word(value);
                case "->int" -> Memory.integer(value);
                case "aligned" -> value & -Long.BYTES;
                default ->
                    words[i].endsWith("#")
                            ? internals.wordOfClass(words[i].substring(0, words[i].length() - 1), value)
                            : value + term(words[i]);
            };
        }
        return value;
    }

    private long term(String word) throws UnknownVmException {
        char first = word.charAt(0);
        if (first == '$') {
            return Objects.requireNonNull(values.get(word.substring(1)), word);
        }
        if (first == '-' || Character.isDigit(first)) {
            return Long.parseLong(word);
        }
        if (word.endsWith("[]")) {
            return internals.arrayStart(word.substring(0, word.length() - 2).toUpperCase(Locale.ROOT));
        }
        int hash = word.indexOf('#');
        return hash < 0
                ? Objects.requireNonNull(structs).get(word)
                : internals.fieldOffset(word.substring(0, hash), word.substring(hash + 1));
    }
}
