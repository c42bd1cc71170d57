package dev.sonde.catalog;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The names in a class.
 *
 * @param parents its superclass and its interfaces
 * @param methods those that can be in a stack
 * @param mentioned every class that it refers to
 */
record ClassOutline(
        String name, List<String> parents, List<String> methods, List<String> abstractMethods, List<String> mentioned) {
    private static final int MAGIC = 0xCAFEBABE;

    /** Reads a class file, which the JDK has no final API for before Java 24. Empty if it is damaged. */
    static Optional<ClassOutline> read(byte[] file) {
        try {
            return Optional.of(new Parser(new DataInputStream(new ByteArrayInputStream(file))).parse());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** For a class that has no class file. It does not initialise the class. */
    static ClassOutline reflect(Class<?> type) {
        List<String> methods = new ArrayList<>(type.isInterface() ? List.of() : List.of("<init>"));
        List<String> abstractMethods = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            (Modifier.isAbstract(method.getModifiers()) ? abstractMethods : methods).add(method.getName());
        }
        List<String> parents = Stream.<Class<?>>concat(
                        Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                .map(Class::getName)
                .toList();
        return new ClassOutline(type.getName(), parents, methods, abstractMethods, parents);
    }

    /** Follows chapter 4 of the JVM specification. */
    private static final class Parser {
        private final DataInputStream in;
        private final Map<Integer, String> texts = new HashMap<>();
        private final Map<Integer, Integer> classes = new HashMap<>();

        Parser(DataInputStream in) {
            this.in = in;
        }

        ClassOutline parse() throws IOException {
            if (in.readInt() != MAGIC) {
                throw new IOException("not a class file");
            }
            in.skipNBytes(4); // version
            constants();
            in.skipNBytes(2); // flags
            String name = className(in.readUnsignedShort());
            List<String> parents = new ArrayList<>();
            int superclass = in.readUnsignedShort();
            if (superclass != 0) {
                parents.add(className(superclass));
            }
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                parents.add(className(in.readUnsignedShort()));
            }
            members(new ArrayList<>(), new ArrayList<>()); // fields
            List<String> methods = new ArrayList<>();
            List<String> abstractMethods = new ArrayList<>();
            members(methods, abstractMethods);
            List<String> mentioned = new ArrayList<>();
            for (int index : classes.keySet()) {
                mentioned.add(className(index));
            }
            return new ClassOutline(name, parents, methods, abstractMethods, mentioned);
        }

        private void constants() throws IOException {
            int count = in.readUnsignedShort();
            for (int index = 1; index < count; index++) {
                switch (in.readUnsignedByte()) {
                    case 1 -> texts.put(index, in.readUTF());
                    case 7 -> classes.put(index, in.readUnsignedShort());
                    case 8, 16, 19, 20 -> in.skipNBytes(2);
                    case 15 -> in.skipNBytes(3);
                    case 3, 4, 9, 10, 11, 12, 17, 18 -> in.skipNBytes(4);
                    case 5, 6 -> {
                        in.skipNBytes(8);
                        index++; // a long or a double takes two places
                    }
                    default -> throw new IOException("unknown constant");
                }
            }
        }

        private void members(List<String> concrete, List<String> abstracts) throws IOException {
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                (Modifier.isAbstract(in.readUnsignedShort()) ? abstracts : concrete).add(text(in.readUnsignedShort()));
                in.skipNBytes(2); // descriptor
                for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                    in.skipNBytes(2); // name
                    in.skipNBytes(Integer.toUnsignedLong(in.readInt()));
                }
            }
        }

        private String className(int index) throws IOException {
            return text(classes.getOrDefault(index, 0)).replace('/', '.');
        }

        private String text(int index) throws IOException {
            String text = texts.get(index);
            if (text == null) {
                throw new IOException("no such constant");
            }
            return text;
        }
    }
}
