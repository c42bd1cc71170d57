package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** Knows an x86-64 PLT entry by its instructions, so that it needs no section headers. */
final class Plt {
    private static final int ENDBR64 = 0xfa1e0ff3;
    private static final int BND = 0xf2;
    private static final int JUMP_THROUGH_SLOT = 0x25ff;
    private static final int PUSH = 0x68;
    private static final int TWO_BYTE_NOP = 0x9066;

    private Plt() {}

    /** The symbol that the entry around an address leads to. */
    static @Nullable String targetAt(Elf elf, Dynamic dynamic, SymbolTable symbols, long address) throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            Cursor code = new Cursor(file, Cursor.GLANCE);
            long slot = slot(elf, code, address & -8, address);
            slot = slot != 0 ? slot : slot(elf, code, address & -16, address);
            int symbol = slot == 0 ? 0 : dynamic.symbolOfSlot(new Cursor(file, Cursor.SCAN), slot);
            String name = symbol <= 0 ? "" : symbols.name(code, symbol);
            return name.isEmpty() ? null : name;
        } catch (DamagedException _) {
            return null;
        }
    }

    /** The slot that an entry jumps through, or 0 if it is no entry or ends before the address. */
    private static long slot(Elf elf, Cursor code, long entry, long address) throws DamagedException {
        long start = elf.positionOf(entry);
        boolean hasLandingPad = code.at(start).s32() == ENDBR64;
        long jump = hasLandingPad ? start + 4 : start;
        jump += code.at(jump).u8() == BND ? 1 : 0;
        if (code.at(jump).u16() != JUMP_THROUGH_SLOT) {
            return 0;
        }
        long slot = entry + (jump + 6 - start) + code.s32();
        int next = code.u16();
        // Any function may end in such a jump. What surrounds it tells an entry apart.
        int length = hasLandingPad || (next & 0xff) == PUSH ? 16 : next == TWO_BYTE_NOP ? 8 : 0;
        return address < entry + length ? slot : 0;
    }
}
