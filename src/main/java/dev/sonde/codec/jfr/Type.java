package dev.sonde.codec.jfr;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A type as a chunk's metadata describes it, with where that chunk has its constants. */
final class Type {
    private static final int DEEPEST = 16;
    private static final int ANSWERS = 256;

    record Field(Type type, boolean pooled, boolean array) {}

    private record Answer(String field, int index) {}

    private enum Encoding {
        BYTE,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        STRUCT
    }

    final String name;
    final LongMap<Long> constants = new LongMap<>();
    final LongMap<String> texts = new LongMap<>();

    private final Encoding encoding;
    private final List<Field> fields = new ArrayList<>();
    private final Map<String, Integer> indexes = new HashMap<>();
    private @Nullable Answer @Nullable [] answers;

    private Type(String name) {
        this.name = name;
        encoding = switch (name) {
            case "boolean", "byte" -> Encoding.BYTE;
            case "int" -> Encoding.INT;
            case "char", "short", "long" -> Encoding.LONG;
            case "float" -> Encoding.FLOAT;
            case "double" -> Encoding.DOUBLE;
            case "java.lang.String" -> Encoding.STRING;
            default -> Encoding.STRUCT;
        };
    }

    /** JDK 9 and 10 have the same types in Oracle's packages. */
    private static String modern(String name) {
        return name.replace("com.oracle.jdk.", "jdk.").replace("com.oracle.jfr.types.", "jdk.types.");
    }

    /** All types by id, from the tree of a metadata event. */
    static Map<Long, Type> readAll(Input in) throws IOException {
        Map<Long, Type> types = new HashMap<>();
        Map<Type, MetadataElement> sources = new LinkedHashMap<>();
        for (MetadataElement metadata : MetadataElement.read(in).all("metadata")) {
            for (MetadataElement element : metadata.all("class")) {
                Type type = new Type(modern(element.get("name")));
                types.put(id(element.get("id"), in), type);
                sources.put(type, element);
            }
        }
        for (Map.Entry<Type, MetadataElement> source : sources.entrySet()) {
            Type owner = source.getKey();
            for (MetadataElement field : source.getValue().all("field")) {
                Type type = types.get(id(field.get("class"), in));
                if (type == null) {
                    throw in.fault("a field in the metadata has a type that is not described");
                }
                boolean pooled = field.get("constantPool").equals("true");
                owner.indexes.put(field.get("name"), owner.fields.size());
                owner.fields.add(new Field(type, pooled, field.get("dimension").equals("1")));
            }
        }
        return types;
    }

    private static long id(String text, Input in) throws CorruptChunkException {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw in.fault("a type's id in the metadata is not a number");
        }
    }

    boolean isString() {
        return encoding == Encoding.STRING;
    }

    int fieldCount() {
        return fields.size();
    }

    /** -1 if there is no such field. */
    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // a cache for the literals that every event asks for
    int indexOf(String field) {
        if (answers == null) {
            answers = new Answer[ANSWERS];
        }
        int slot = field.hashCode() & (ANSWERS - 1);
        Answer answer = answers[slot];
        if (answer == null || answer.field() != field) {
            answer = new Answer(field, indexes.getOrDefault(field, -1));
            answers[slot] = answer;
        }
        return answer.index();
    }

    Field field(int index) {
        return fields.get(index);
    }

    /** Gives each field its number or key, and a string, array or struct its position. */
    void readFields(Input in, long[] values) throws IOException {
        for (int i = 0; i < values.length; i++) {
            values[i] = read(fields.get(i), in, 0);
        }
    }

    void skip(Input in) throws IOException {
        read(in, 0);
    }

    private static long read(Field field, Input in, int depth) throws IOException {
        if (!field.array()) {
            return field.pooled() ? in.number() : field.type().read(in, depth);
        }
        long position = in.position();
        for (long left = in.count(); left > 0; left--) {
            if (field.pooled()) {
                in.number();
            } else {
                field.type().read(in, depth);
            }
        }
        return position;
    }

    private long read(Input in, int depth) throws IOException {
        return switch (encoding) {
            case BYTE -> in.next();
            case INT -> (int) in.number();
            case LONG -> in.number();
            case FLOAT -> in.fixed(4);
            case DOUBLE -> in.fixed(8);
            case STRING, STRUCT -> pass(in, depth);
        };
    }

    private long pass(Input in, int depth) throws IOException {
        long position = in.position();
        if (isString()) {
            in.skipText();
        } else if (depth > DEEPEST || fields.isEmpty()) { // either would allow work that uses up no input
            throw in.fault("a value's type is empty or contains itself");
        } else {
            for (int i = 0; i < fields.size(); i++) {
                read(fields.get(i), in, depth + 1);
            }
        }
        return position;
    }
}
