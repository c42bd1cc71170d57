package dev.sonde.codec.jfr;

import dev.sonde.model.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** A node of the tree in a metadata event. On disk, a table of all its strings comes first. */
final class MetadataElement {
    private static final int DEEPEST = 16;
    private static final int MAX_BYTES = 8 << 20;

    private final String name;
    private final Map<String, String> attributes = new LinkedHashMap<>();
    private final List<MetadataElement> children = new ArrayList<>();

    MetadataElement(String name) {
        this.name = name;
    }

    MetadataElement add(String childName) {
        MetadataElement child = new MetadataElement(childName);
        children.add(child);
        return child;
    }

    MetadataElement set(String key, String value) {
        attributes.put(key, value);
        return this;
    }

    String get(String key) {
        return attributes.getOrDefault(key, "");
    }

    List<MetadataElement> all(String childName) {
        return children.stream().filter(child -> child.name.equals(childName)).toList();
    }

    void write(Output out) {
        Map<String, Integer> strings = new LinkedHashMap<>();
        Output tree = new Output();
        write(tree, strings);
        out.number(strings.size());
        strings.keySet().forEach(out::text);
        out.take(tree);
    }

    private void write(Output out, Map<String, Integer> strings) {
        Consumer<String> string = text -> out.number(strings.computeIfAbsent(text, _ -> strings.size()));
        string.accept(name);
        out.number(attributes.size());
        attributes.forEach((key, value) -> {
            string.accept(key);
            string.accept(value);
        });
        out.number(children.size());
        children.forEach(child -> child.write(out, strings));
    }

    static MetadataElement read(Input in) throws IOException {
        if (in.left() > MAX_BYTES) {
            throw in.fault("the metadata takes more than " + Units.bytes(MAX_BYTES));
        }
        List<String> strings = new ArrayList<>();
        for (long left = in.count(); left > 0; left--) {
            strings.add(Objects.requireNonNullElse(in.text(in.next()), ""));
        }
        return read(in, strings, 0);
    }

    private static MetadataElement read(Input in, List<String> strings, int depth) throws IOException {
        if (depth > DEEPEST) {
            throw in.fault("the metadata is nested too deeply");
        }
        MetadataElement element = new MetadataElement(string(in, strings));
        for (long left = in.count(); left > 0; left--) {
            element.set(string(in, strings), string(in, strings));
        }
        for (long left = in.count(); left > 0; left--) {
            element.children.add(read(in, strings, depth + 1));
        }
        return element;
    }

    private static String string(Input in, List<String> strings) throws IOException {
        long index = in.number();
        if (index < 0 || index >= strings.size()) {
            throw in.fault("the metadata refers to a string that it does not have");
        }
        return strings.get((int) index);
    }
}
