package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Where a source has a .symtab or a .dynsym.
 *
 * @param versions the position of the symbols' versions, or 0 if versions are part of the names
 */
record SymbolTable(ElfSource source, long entries, long count, long names, long namesSize, long versions) {
    static final int ENTRY_BYTES = 24;
    static final int MAX_SYMBOLS = 2_000_000;

    private static final int STT_NOTYPE = 0;
    private static final int STT_FUNC = 2;
    private static final int STT_GNU_IFUNC = 10;
    private static final int STB_LOCAL = 0;
    private static final int SHN_LORESERVE = 0xff00;
    private static final int VERSYM_HIDDEN = 0x8000;

    SymbolTable {
        count = Math.clamp(count, 0, MAX_SYMBOLS);
    }

    /** The object's .symtab, if it has one that lies within its file. */
    static @Nullable SymbolTable full(Elf elf) throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            Cursor in = new Cursor(file, 4 * Cursor.GLANCE);
            Elf.Section entries = elf.sectionOfType(in, Elf.SHT_SYMTAB);
            if (entries == null) {
                return null;
            }
            Elf.Section names = elf.section(in, entries.link());
            if (!fits(entries, elf) || !fits(names, elf)) {
                return null;
            }
            return new SymbolTable(
                    elf.source(), entries.offset(), entries.size() / ENTRY_BYTES, names.offset(), names.size(), 0);
        } catch (DamagedException _) {
            return null;
        }
    }

    private static boolean fits(Elf.Section section, Elf elf) {
        return section.offset() > 0
                && section.size() > 0
                && section.size() <= elf.source().size() - section.offset();
    }

    private Cursor entry(Cursor in, int index, int field) {
        return in.at(entries + (long) index * ENTRY_BYTES + field);
    }

    /** By the second half of an entry's first word. Assembly often leaves its functions untyped. */
    static boolean mayBeCode(int attributes) {
        int type = attributes & 0xf;
        return (type == STT_FUNC || type == STT_NOTYPE || type == STT_GNU_IFUNC) && isDefined(attributes);
    }

    private static boolean isDefined(int attributes) {
        int section = attributes >>> 16;
        return section != 0 && section < SHN_LORESERVE;
    }

    long size(Cursor in, int index) throws DamagedException {
        return entry(in, index, 16).s64();
    }

    boolean isLocal(Cursor in, int index) throws DamagedException {
        return entry(in, index, 4).u8() >> 4 == STB_LOCAL;
    }

    /** Empty if it has none. */
    String name(Cursor in, int index) throws DamagedException {
        long name = entry(in, index, 0).u32();
        return name < namesSize ? in.at(names + name).string() : "";
    }

    /**
     * The address of a function or variable in its default version, or -1. Thread-local variables and
     * indirect functions have none: their symbols hold an offset and a resolver.
     */
    long addressOf(String symbol) throws IOException {
        String wanted = new String(symbol.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        try (RandomAccessFile file = source.open()) {
            Cursor in = new Cursor(file, Cursor.SCAN);
            Cursor text = new Cursor(file, 4 * Cursor.GLANCE);
            for (int i = 0; i < count; i++) {
                long name = entry(in, i, 0).u32();
                int attributes = in.s32();
                if ((attributes & 0xf) <= STT_FUNC
                        && isDefined(attributes)
                        && name < namesSize
                        && text.at(names + name).startsWith(wanted)
                        && endsAsDefaultVersion(text, i)) {
                    return in.s64();
                }
            }
            return -1;
        } catch (DamagedException _) {
            return -1;
        }
    }

    private boolean endsAsDefaultVersion(Cursor text, int index) throws DamagedException {
        return switch (text.u8()) {
            case 0 -> versions == 0 || (text.at(versions + 2L * index).u16() & VERSYM_HIDDEN) == 0;
            case '@' -> text.u8() == '@';
            default -> false;
        };
    }
}
