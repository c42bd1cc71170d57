package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** The tables that the loader uses. They outlast stripping, and are in memory when the file is gone. */
final class Dynamic {
    private static final int DT_PLTRELSZ = 2;
    private static final int DT_HASH = 4;
    private static final int DT_STRTAB = 5;
    private static final int DT_SYMTAB = 6;
    private static final int DT_RELA = 7;
    private static final int DT_RELASZ = 8;
    private static final int DT_STRSZ = 10;
    private static final int DT_JMPREL = 23;
    private static final int DT_GNU_HASH = 0x6ffffef5;
    private static final int DT_VERSYM = 0x6ffffff0;
    private static final int DT_RELACOUNT = 0x6ffffff9;

    private static final int MAX_ENTRIES = 1024;
    private static final int MAX_RELOCATIONS = 65_536;
    private static final int RELOCATION_BYTES = 24;

    private final Elf elf;
    /** Tags and values by turns. */
    private final long[] entries;

    private Dynamic(Elf elf, long[] entries) {
        this.elf = elf;
        this.entries = entries;
    }

    static Dynamic of(Elf elf) throws IOException {
        Elf.Segment segment = elf.segment(Elf.PT_DYNAMIC);
        if (segment == null) {
            return new Dynamic(elf, new long[0]);
        }
        long[] entries = new long[2 * Math.clamp(segment.size() / 16, 0, MAX_ENTRIES)];
        try (RandomAccessFile file = elf.source().open()) {
            Cursor in = new Cursor(file, 4 * Cursor.GLANCE).at(elf.positionOf(segment.address()));
            for (int i = 0; i < entries.length; i++) {
                entries[i] = in.s64();
            }
            return new Dynamic(elf, entries);
        } catch (DamagedException _) {
            return new Dynamic(elf, new long[0]);
        }
    }

    private long value(int tag) {
        for (int i = 0; i < entries.length && entries[i] != 0; i += 2) {
            if (entries[i] == tag) {
                return entries[i + 1];
            }
        }
        return 0;
    }

    /** In memory, glibc has added the bias to some of these. musl has not, and nobody has in the vDSO. */
    private long position(int tag) throws DamagedException {
        long address = value(tag);
        if (address == 0) {
            throw new DamagedException("no such table");
        }
        return elf.positionOf(elf.holds(address) ? address : address - elf.bias());
    }

    @Nullable
    SymbolTable symbols() throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            long count = symbolCount(new Cursor(file, Cursor.SCAN));
            long versions = value(DT_VERSYM) == 0 ? 0 : position(DT_VERSYM);
            return new SymbolTable(
                    elf.source(), position(DT_SYMTAB), count, position(DT_STRTAB), value(DT_STRSZ), versions);
        } catch (DamagedException _) {
            return null;
        }
    }

    private long symbolCount(Cursor in) throws DamagedException {
        if (value(DT_HASH) != 0) {
            return in.at(position(DT_HASH) + 4).u32();
        }
        // A GNU hash table gives no count. The last symbol ends the chain that starts last.
        long buckets = in.at(position(DT_GNU_HASH)).u32();
        long firstHashed = in.u32();
        long filterWords = in.u32();
        if (buckets > SymbolTable.MAX_SYMBOLS) {
            throw new DamagedException("too many buckets");
        }
        in.skip(4 + 8 * filterWords);
        long last = 0;
        for (long i = 0; i < buckets; i++) {
            last = Math.max(last, in.u32());
        }
        if (last < firstHashed) {
            return firstHashed;
        }
        in.skip(4 * (last - firstHashed));
        while (last < SymbolTable.MAX_SYMBOLS && (in.s32() & 1) == 0) {
            last++;
        }
        return last + 1;
    }

    /** The index of the symbol whose address the loader puts in a slot, or 0. */
    int symbolOfSlot(Cursor in, long slot) throws DamagedException {
        int symbol = symbolOfSlot(in, slot, DT_JMPREL, 0, value(DT_PLTRELSZ));
        // Relative relocations, which come first and are most of the table, have no symbol.
        return symbol != 0 ? symbol : symbolOfSlot(in, slot, DT_RELA, value(DT_RELACOUNT), value(DT_RELASZ));
    }

    private int symbolOfSlot(Cursor in, long slot, int table, long skipped, long bytes) throws DamagedException {
        long count = Math.min(bytes / RELOCATION_BYTES - skipped, MAX_RELOCATIONS);
        long first = count > 0 ? position(table) + skipped * RELOCATION_BYTES : 0;
        for (long i = 0; i < count; i++) {
            if (in.at(first + i * RELOCATION_BYTES).s64() == slot) {
                return (int) (in.s64() >>> 32);
            }
        }
        return 0;
    }
}
