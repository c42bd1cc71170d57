package dev.sonde.vm.hotspot;

import dev.sonde.core.Core;
import dev.sonde.vm.UnknownVmException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * The tables in which HotSpot describes itself to debuggers. One map holds them all: {@code Type::_field} gives an
 * offset, or an address if the field is static; {@code Type} gives a size; a constant's name gives its value.
 */
final class VmStructs {
    private static final int MAX_ENTRIES = 20_000;

    private final Map<String, Long> values = new HashMap<>(4096);
    private final Map<String, Long> flags = new HashMap<>(2048);
    private final VmMemory.Texts texts;

    VmStructs() throws UnknownVmException {
        texts = new VmMemory.Texts(exported("Structs"));
        readFields();
        readNamedValues("Type", "TypeName", "Size", Long.BYTES);
        readNamedValues("IntConstant", "Name", "Value", Integer.BYTES);
        readFlags();
    }

    private static long exported(String name) throws UnknownVmException {
        long address = Core.vmSymbol("gHotSpotVM".concat(name));
        if (address == 0) {
            throw new UnknownVmException("it does not export gHotSpotVM" + name);
        }
        return VmMemory.at(address, Long.BYTES).getLong(0);
    }

    private static int column(String table, String name) throws UnknownVmException {
        return (int) exported(table.concat("Entry").concat(name).concat("Offset"));
    }

    /** A view that is longer than the table, which ends with an entry that has no name. */
    private static ByteBuffer table(String name, int stride) throws UnknownVmException {
        return VmMemory.at(exported(name.concat("s")), MAX_ENTRIES * stride);
    }

    private void readFields() throws UnknownVmException {
        int stride = (int) exported("StructEntryArrayStride");
        int type = column("Struct", "TypeName");
        int field = column("Struct", "FieldName");
        int isStatic = column("Struct", "IsStatic");
        int offset = column("Struct", "Offset");
        int address = column("Struct", "Address");
        ByteBuffer table = table("Struct", stride);
        long lastType = 0;
        String prefix = "";
        for (int at = 0; table.getLong(at + type) != 0; at += stride) {
            if (table.getLong(at + type) != lastType) {
                lastType = table.getLong(at + type);
                prefix = texts.at(lastType).concat("::");
            }
            values.put(
                    prefix.concat(texts.at(table.getLong(at + field))),
                    table.getLong(at + (table.getInt(at + isStatic) != 0 ? address : offset)));
        }
    }

    private void readNamedValues(String tableName, String nameColumn, String valueColumn, int width)
            throws UnknownVmException {
        int stride = (int) exported(tableName.concat("EntryArrayStride"));
        int name = column(tableName, nameColumn);
        int value = column(tableName, valueColumn);
        ByteBuffer table = table(tableName, stride);
        for (int at = 0; table.getLong(at + name) != 0; at += stride) {
            long number = width == Long.BYTES ? table.getLong(at + value) : table.getInt(at + value);
            values.put(texts.at(table.getLong(at + name)), number);
        }
    }

    private void readFlags() throws UnknownVmException {
        int stride = (int) get("JVMFlag");
        int name = (int) get("JVMFlag::_name");
        int address = (int) get("JVMFlag::_addr");
        long count = VmMemory.word(get("JVMFlag::numFlags"));
        long start = VmMemory.word(get("JVMFlag::flags"));
        // The last entry is empty.
        if (count < 3
                || count > MAX_ENTRIES
                || !isFlag(start + stride, name, address)
                || !isFlag(start + (count - 2) * stride, name, address)) {
            throw new UnknownVmException("its table of flags is not as described");
        }
        int size = (int) count * stride;
        ByteBuffer table = VmMemory.at(start, size);
        for (int at = 0; at < size && table.getLong(at + name) != 0; at += stride) {
            flags.put(texts.at(table.getLong(at + name)), table.getLong(at + address));
        }
    }

    /** Whether the entry has a name that begins with a letter, and the address of something in the VM's library. */
    private boolean isFlag(long entry, int name, int address) {
        long text = VmMemory.word(entry + name);
        return texts.reaches(text)
                && Character.isLetter((byte) VmMemory.word(text))
                && texts.reaches(VmMemory.word(entry + address))
                && VmMemory.word(entry + address) != text;
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    /** The value of the first of these names that this VM has. */
    long get(String... names) throws UnknownVmException {
        for (String name : names) {
            Long value = values.get(name);
            if (value != null) {
                return value;
            }
        }
        throw new UnknownVmException("it does not describe " + names[0]);
    }

    /** A boolean flag; false if this VM lacks it. */
    boolean isOn(String flag) {
        Long address = flags.get(flag);
        return address != null && (byte) VmMemory.word(address) != 0;
    }

    /** Whether this VM has the boolean flag, and it is off. */
    boolean isOff(String flag) {
        return flags.containsKey(flag) && !isOn(flag);
    }

    /** Turns a boolean flag on, if this VM has it. */
    void turnOn(String flag) {
        Long address = flags.get(flag);
        if (address != null) {
            VmMemory.at(address, 1).put(0, (byte) 1);
        }
    }
}
