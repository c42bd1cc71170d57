package dev.sonde.codec.jfr;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The types of {@code types.txt}, and the metadata event that describes them to readers. */
final class Schema {
    /** After the ids of the metadata and checkpoint events. */
    private static final int FIRST_ID = 2;

    private record Entry(int id, String kind, String label, List<String[]> fields) {}

    private final Map<String, Entry> types = new LinkedHashMap<>();

    Schema() throws IOException {
        List<String[]> fields = new ArrayList<>();
        for (String line : table().lines().toList()) {
            if (line.startsWith(" ")) {
                fields.add(line.strip().split(" ", 4));
            } else if (!line.startsWith("#")) {
                String[] words = line.split(" ", 3);
                fields = new ArrayList<>();
                String label = words.length > 2 ? words[2] : "";
                types.put(words[1], new Entry(FIRST_ID + types.size(), words[0], label, fields));
            }
        }
    }

    private static String table() throws IOException {
        try (InputStream in = Objects.requireNonNull(Schema.class.getResourceAsStream("types.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    int id(String type) {
        return Objects.requireNonNull(types.get(type), type).id();
    }

    /** @param serial the JDK takes chunks with the same one to share their constants */
    Output metadata(long serial) {
        MetadataElement root = new MetadataElement("root");
        MetadataElement metadata = root.add("metadata");
        types.forEach((name, type) -> describe(metadata.add("class").set("name", name), name, type));
        root.add("region").set("locale", "en_US").set("gmtOffset", "0");
        Output content = new Output().number(Chunk.METADATA).number(0).number(0).number(serial);
        root.write(content);
        Output event = new Output();
        event.event(content);
        return event;
    }

    private void describe(MetadataElement element, String name, Entry type) {
        element.set("id", Integer.toString(type.id()));
        switch (type.kind()) {
            case "text" -> element.set("simpleType", "true");
            case "annotation", "unit" -> element.set("superType", "java.lang.annotation.Annotation");
            case "event" ->
                annotate(element.set("superType", "jdk.jfr.Event"), "Category").set("value-0", category(name));
            default -> {}
        }
        if (type.kind().equals("unit")) {
            annotate(element, "ContentType");
        }
        if (!type.label().isEmpty()) {
            annotate(element, "Label").set("value", type.label());
        }
        boolean isAnnotation = name.startsWith("jdk.jfr.");
        type.fields().forEach(words -> describeField(element.add("field"), words, !isAnnotation));
    }

    private static String category(String name) {
        return name.startsWith("sonde.")
                ? "Sonde"
                : name.equals("jdk.ActiveSetting") ? "Flight Recorder" : "Java Application";
    }

    private void describeField(MetadataElement field, String[] words, boolean labelled) {
        String type = words[0].replace("*", "").replace("[]", "");
        field.set("name", words[1]).set("class", Integer.toString(id(type)));
        if (words[0].endsWith("*")) {
            field.set("constantPool", "true");
        } else if (words[0].endsWith("[]")) {
            field.set("dimension", "1");
        }
        if (labelled) {
            annotate(field, "Label").set("value", words[3]);
        }
        if (!words[2].equals("-")) {
            String[] unit = words[2].split("=", 2);
            MetadataElement annotation = annotate(field, unit[0]);
            if (unit.length > 1) {
                annotation.set("value", unit[1]);
            }
        }
    }

    private MetadataElement annotate(MetadataElement target, String annotation) {
        return target.add("annotation").set("class", Integer.toString(id("jdk.jfr." + annotation)));
    }
}
