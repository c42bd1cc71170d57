package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** Knows a PLT entry by its instructions, so that it needs no section headers. */
final class Plt {
    private static final int ENDBR64 = 0xfa1e0ff3;
    private static final int BND = 0xf2;
    private static final int JUMP_THROUGH_SLOT = 0x25ff;
    private static final int PUSH = 0x68;
    private static final int TWO_BYTE_NOP = 0x9066;

    private static final int ADRP_X16 = 0x90000010;
    private static final int LDR_X17 = 0xf9400211;
    private static final int BTI_C = 0xd503245f;

    private Plt() {}

    /** The symbol that the entry around an address leads to. */
    static @Nullable String targetAt(Elf elf, Dynamic dynamic, SymbolTable symbols, long address) throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            Cursor code = new Cursor(file, Cursor.GLANCE);
            long slot = elf.isArm64() ? arm64Slot(elf, code, address) : x64Slot(elf, code, address);
            int symbol = slot == 0 ? 0 : dynamic.symbolOfSlot(new Cursor(file, Cursor.SCAN), slot);
            String name = symbol <= 0 ? "" : symbols.name(code, symbol);
            return name.isEmpty() ? null : name;
        } catch (DamagedException _) {
            return null;
        }
    }

    /** An entry is ADRP x16, LDR x17, ADD x16 and BR x17, perhaps with a landing pad or an authentication. */
    private static long arm64Slot(Elf elf, Cursor code, long address) throws DamagedException {
        for (long entry = (address & -4) + 4; entry > address - 20; entry -= 4) {
            int page = code.at(elf.positionOf(entry)).s32();
            int load = code.s32();
            boolean isNeighbour =
                    entry > address && code.at(elf.positionOf(entry - 4)).s32() != BTI_C;
            if ((page & 0x9f00001f) == ADRP_X16 && (load & 0xffc003ff) == LDR_X17 && !isNeighbour) {
                long pages = ((page << 8) >> 13) * 4L + ((page >> 29) & 3);
                return (entry & -4096) + pages * 4096 + ((load >> 10) & 0xfff) * 8L;
            }
        }
        return 0;
    }

    private static long x64Slot(Elf elf, Cursor code, long address) throws DamagedException {
        long slot = slot(elf, code, address & -8, address);
        return slot != 0 ? slot : slot(elf, code, address & -16, address);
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
