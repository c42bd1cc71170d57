package dev.sonde.vm.hotspot;

import dev.sonde.core.Ability;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Works out {@code layout.txt}, the one table of what the walker reads, for the running VM. */
public final class Layout {
    private final @Nullable VmStructs structs;
    private final JdkInternals internals;
    private final Map<String, Long> values = new HashMap<>(256);
    private final Map<Ability, String> failures = new EnumMap<>(Ability.class);

    private Layout(@Nullable VmStructs structs, JdkInternals internals, String rows) {
        this.structs = structs;
        this.internals = internals;
        Ability ability = Ability.JAVA_FRAMES;
        for (String row : rows.split("\n", -1)) {
            if (row.startsWith("[")) {
                ability = Ability.valueOf(row.substring(1, row.indexOf(']')));
            } else if (!row.isBlank() && !row.startsWith("#")) {
                add(words(row), ability);
            }
        }
    }

    /** A value for each row's name. One that cannot be worked out is -1, and costs its ability. */
    static Map<String, Long> of(VmStructs structs, JdkInternals internals, Abilities abilities) {
        Layout layout = new Layout(structs, internals, table());
        for (Map.Entry<Ability, String> failure : layout.failures.entrySet()) {
            abilities.withdraw(failure.getKey(), failure.getValue());
        }
        return layout.values;
    }

    /** The values of the last rows, which lead to a thread's id, name and labels on any VM. */
    public static Map<String, Long> ofIdentities(JdkInternals internals) throws UnknownVmException {
        String table = table();
        Layout layout = new Layout(null, internals, table.substring(table.indexOf("# On any VM")));
        if (!layout.failures.isEmpty()) {
            throw new UnknownVmException(layout.failures.values().iterator().next());
        }
        return layout.values;
    }

    private static String table() {
        try (InputStream in = Objects.requireNonNull(Layout.class.getResourceAsStream("layout.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(String[] words, Ability ability) {
        if (values.containsKey(words[0]) || !applies(words[1])) {
            return;
        }
        try {
            values.put(words[0], evaluate(words));
        } catch (UnknownVmException e) {
            values.put(words[0], -1L);
            failures.putIfAbsent(ability, e.reason());
        }
    }

    private static String[] words(String row) {
        StringTokenizer tokens = new StringTokenizer(row, " \r");
        String[] words = new String[tokens.countTokens()];
        for (int i = 0; i < words.length; i++) {
            words[i] = tokens.nextToken();
        }
        return words;
    }

    private boolean applies(String condition) {
        String name = condition.substring(1);
        return switch (condition.charAt(0)) {
            case '-' -> true;
            case '+' -> Objects.requireNonNull(structs).isOn(name);
            case '!' -> Objects.requireNonNull(structs).isOff(name);
            case '?' -> Objects.requireNonNull(structs).has(name);
            default -> Runtime.version().feature() <= Integer.parseInt(condition);
        };
    }

    private long evaluate(String[] words) throws UnknownVmException {
        long value = 0;
        for (int i = 2; i < words.length; i++) {
            value = switch (words[i]) {
                case "->" -> VmMemory.word(value);
                case "->int" -> VmMemory.integer(value);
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
