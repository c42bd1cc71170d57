package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_method;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * A method, a stub or a class as the core described it.
 *
 * @param className in the VM's own form; empty but for a method
 */
public record RawMethod(
        long id, int tag, String className, String name, String descriptor, int flags, ByteBuffer lineTable) {

    public boolean isNative() {
        return Modifier.isNative(flags);
    }

    /** Whether the name is that of a class, or its signature. */
    public boolean isType() {
        return (flags & sonde_h.SONDE_NAMES_A_TYPE()) != 0;
    }

    static RawMethod read(ByteBuffer memory, int at) {
        int classSize = memory.getInt(at + (int) sonde_method.class_size$offset());
        int nameSize = memory.getInt(at + (int) sonde_method.name_size$offset());
        int descriptorSize = memory.getInt(at + (int) sonde_method.descriptor_size$offset());
        byte[] lines = new byte[memory.getInt(at + (int) sonde_method.lines_size$offset())];
        int texts = at + (int) sonde_method.sizeof();
        memory.get(texts + classSize + nameSize + descriptorSize, lines);
        return new RawMethod(
                memory.getLong(at + (int) sonde_method.method_id$offset()),
                memory.getInt(at + (int) sonde_method.tag$offset()),
                text(memory, texts, classSize),
                text(memory, texts + classSize, nameSize),
                text(memory, texts + classSize + nameSize, descriptorSize),
                memory.getInt(at + (int) sonde_method.access_flags$offset()),
                ByteBuffer.wrap(lines).order(memory.order()));
    }

    private static String text(ByteBuffer memory, int at, int size) {
        byte[] bytes = new byte[Short.BYTES + size];
        memory.get(at, bytes, Short.BYTES, size);
        String text = new String(bytes, Short.BYTES, size, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        // The VM's modified UTF-8 writes characters beyond the first plane in a way of its own.
        ByteBuffer.wrap(bytes).putShort((short) size);
        try {
            return new DataInputStream(new ByteArrayInputStream(bytes)).readUTF();
        } catch (IOException cutInTheMiddleOfACharacter) {
            return text;
        }
    }
}
