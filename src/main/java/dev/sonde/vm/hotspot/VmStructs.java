package dev.sonde.vm.hotspot;

import dev.sonde.core.Core;
import dev.sonde.vm.UnknownVmException;
import org.jspecify.annotations.Nullable;

/**
 * The tables in which HotSpot describes itself to debuggers. {@code Type::_field} gives an
 * offset, or an address if the field is static; {@code Type} gives a size; a constant's name gives its value.
 */
final class VmStructs {
    private final VmMemory.Texts texts = new VmMemory.Texts(exported("Structs"));
    private final NamedRows fields = table("Struct", "FieldName");
    private final NamedRows types = table("Type", "TypeName");
    private final NamedRows constants = table("IntConstant", "Name");
    private final int fieldType = column("Struct", "TypeName");
    private final int fieldIsStatic = column("Struct", "IsStatic");
    private final int fieldOffset = column("Struct", "Offset");
    private final int fieldAddress = column("Struct", "Address");
    private final int typeSize = column("Type", "Size");
    private final int constantValue = column("IntConstant", "Value");
    private final int flagAddress = (int) get("JVMFlag::_addr");
    private final NamedRows flags;

    VmStructs() throws UnknownVmException {
        flags = flagTable();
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

    private NamedRows table(String name, String nameColumn) throws UnknownVmException {
        int stride = (int) exported(name.concat("EntryArrayStride"));
        return new NamedRows(texts, exported(name.concat("s")), NamedRows.MAX_ROWS, stride, column(name, nameColumn));
    }

    private NamedRows flagTable() throws UnknownVmException {
        int stride = (int) get("JVMFlag");
        int name = (int) get("JVMFlag::_name");
        long count = VmMemory.word(get("JVMFlag::numFlags"));
        long start = VmMemory.word(get("JVMFlag::flags"));
        // The last entry is empty.
        if (count < 3
                || count > NamedRows.MAX_ROWS
                || !isFlag(start + stride, name, flagAddress)
                || !isFlag(start + (count - 2) * stride, name, flagAddress)) {
            throw new UnknownVmException("its table of flags is not as described");
        }
        return new NamedRows(texts, start, (int) count, stride, name);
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
        return find(name) != null;
    }

    long get(String name) throws UnknownVmException {
        Long value = find(name);
        if (value == null) {
            throw new UnknownVmException("it does not describe " + name);
        }
        return value;
    }

    private @Nullable Long find(String name) {
        int colons = name.lastIndexOf("::");
        Long field = colons < 0 ? null : findField(name.substring(0, colons), name.substring(colons + 2));
        if (field != null) {
            return field;
        }
        int constant = constants.find(name);
        if (constant >= 0) {
            return (long) constants.integer(constant, constantValue);
        }
        int type = types.find(name);
        return type < 0 ? null : types.word(type, typeSize);
    }

    private @Nullable Long findField(String type, String name) {
        for (int row = fields.find(name); row >= 0; row = fields.findBefore(row, name)) {
            if (fields.holds(row, fieldType, type)) {
                return fields.word(row, fields.integer(row, fieldIsStatic) != 0 ? fieldAddress : fieldOffset);
            }
        }
        return null;
    }

    /** 0 if this VM lacks it. */
    private long addressOf(String flag) {
        int row = flags.find(flag);
        return row < 0 ? 0 : flags.word(row, flagAddress);
    }

    /** A boolean flag; false if this VM lacks it. */
    boolean isOn(String flag) {
        return (byte) VmMemory.word(addressOf(flag)) != 0;
    }

    /** Whether this VM has the boolean flag, and it is off. */
    boolean isOff(String flag) {
        return addressOf(flag) != 0 && !isOn(flag);
    }

    /** Turns a boolean flag on, if this VM has it. */
    void turnOn(String flag) {
        long address = addressOf(flag);
        if (address != 0) {
            VmMemory.at(address, 1).put(0, (byte) 1);
        }
    }
}
