package dev.sonde.vm.hotspot;

import dev.sonde.vm.UnknownVmException;
import org.jspecify.annotations.Nullable;

/**
 * The tables in which HotSpot describes itself to debuggers. {@code Type::_field} gives an
 * offset, or an address if the field is static; {@code Type} gives a size; a constant's name gives its value.
 */
final class VmStructs {
    private final VmAccess access;
    private final VmMemory.Texts texts;
    private final NamedRows fields;
    private final NamedRows types;
    private final NamedRows constants;
    private final NamedRows flags;
    private final int fieldType;
    private final int fieldIsStatic;
    private final int fieldOffset;
    private final int fieldAddress;
    private final int typeSize;
    private final int constantValue;
    private final int flagAddress;

    VmStructs(VmAccess access) throws UnknownVmException {
        this.access = access;
        texts = new VmMemory.Texts(exported("Structs"));
        fields = table("Struct", "FieldName");
        types = table("Type", "TypeName");
        constants = table("IntConstant", "Name");
        fieldType = column("Struct", "TypeName");
        fieldIsStatic = column("Struct", "IsStatic");
        fieldOffset = column("Struct", "Offset");
        fieldAddress = column("Struct", "Address");
        typeSize = column("Type", "Size");
        constantValue = column("IntConstant", "Value");
        flagAddress = (int) get("JVMFlag::_addr");
        flags = flagTable();
    }

    private long exported(String name) throws UnknownVmException {
        long address = access.symbol("gHotSpotVM".concat(name));
        if (address == 0) {
            throw new UnknownVmException("it does not export gHotSpotVM" + name);
        }
        return VmMemory.at(address, Long.BYTES).getLong(0);
    }

    private int column(String table, String name) throws UnknownVmException {
        return (int) exported(table.concat("Entry").concat(name).concat("Offset"));
    }

    private NamedRows table(String name, String nameColumn) throws UnknownVmException {
        int stride = (int) exported(name.concat("EntryArrayStride"));
        return new NamedRows(texts, exported(name.concat("s")), NamedRows.MAX_ROWS, stride, column(name, nameColumn));
    }

    private NamedRows flagTable() throws UnknownVmException {
        int stride = (int) get("JVMFlag");
        int name = (int) get("JVMFlag::_name");
        long count = access.word(get("JVMFlag::numFlags"));
        long start = access.word(get("JVMFlag::flags"));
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
        long text = access.word(entry + name);
        return texts.reaches(text)
                && Character.isLetter((byte) access.word(text))
                && texts.reaches(access.word(entry + address))
                && access.word(entry + address) != text;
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
        return (byte) access.word(addressOf(flag)) != 0;
    }

    /** Whether this VM has the boolean flag, and it is off. */
    boolean isOff(String flag) {
        return addressOf(flag) != 0 && !isOn(flag);
    }

    /** A flag of the size of a word; 0 if this VM lacks it. */
    long valueOf(String flag) {
        return access.word(addressOf(flag));
    }

    /** Turns a boolean flag on, if this VM has it. */
    void turnOn(String flag) {
        long address = addressOf(flag);
        if (address != 0) {
            VmMemory.at(address, 1).put(0, (byte) 1);
        }
    }
}
