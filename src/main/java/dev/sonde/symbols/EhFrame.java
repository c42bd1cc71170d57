package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;

/** Where functions begin and end by an object's .eh_frame, which outlasts its symbols. It holds nothing in memory. */
final class EhFrame {
    /** The version of .eh_frame_hdr and the three encodings that linkers use, all of them of four bytes. */
    private static final int HEADER = 0x3b031b01;

    private static final int INDEX = 12;
    private static final int PAIR = 8;

    /** A function's address, and the address of its entry. */
    private record Function(long start, long entry) {}

    private static final Function NONE = new Function(-1, 0);

    private final Elf elf;

    EhFrame(Elf elf) {
        this.elf = elf;
    }

    /** The start of the last function that starts at or before an address, or -1. */
    long functionBefore(long address) throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            return search(new Cursor(file, Cursor.GLANCE), address).start;
        } catch (DamagedException _) {
            return -1;
        }
    }

    /** The start of the function that spans an address, or -1. */
    long functionAround(long address) throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            Cursor in = new Cursor(file, Cursor.GLANCE);
            Function function = search(in, address);
            return function.start >= 0 && address - function.start < sizeOf(in, function) ? function.start : -1;
        } catch (DamagedException _) {
            return -1;
        }
    }

    /** The linker's index has a pair of distances from the header for each function, in order of address. */
    private Function search(Cursor in, long address) throws DamagedException {
        Elf.Segment segment = elf.segment(Elf.PT_GNU_EH_FRAME);
        if (segment == null || in.at(elf.positionOf(segment.address())).s32() != HEADER) {
            return NONE;
        }
        long header = segment.address();
        long index = elf.positionOf(header) + INDEX;
        long low = 0;
        for (long high = in.at(index - Integer.BYTES).u32(); low < high; ) {
            long middle = (low + high) >>> 1;
            if (header + in.at(index + middle * PAIR).s32() <= address) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == 0
                ? NONE
                : new Function(header + in.at(index + (low - 1) * PAIR).s32(), header + in.s32());
    }

    /**
     * An entry has its length, a link, the distance to its function and the function's size. The last two take four
     * bytes each, or eight in the large code model.
     */
    private long sizeOf(Cursor in, Function function) throws DamagedException {
        long field = function.entry + 2 * Integer.BYTES;
        if (field + in.at(elf.positionOf(field)).s32() != function.start) {
            throw new DamagedException("not the function's entry");
        }
        int next = in.s32();
        return next == 0 || next == -1 ? in.s64() : next;
    }
}
