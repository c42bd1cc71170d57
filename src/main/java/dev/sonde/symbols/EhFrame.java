package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;

/** The functions that an object's .eh_frame describes, in order of address. */
final class EhFrame {
    private static final int OMITTED = 0xff;
    private static final int MAX_ENTRIES = 2_000_000;
    private static final int MAX_DAMAGED = 1000;

    private final ElfSource source;
    private final long from;
    private final long to;
    private final long position;
    private final long addressLessPosition;
    /** Each function's entry, as an offset from {@code position}. */
    private final AddressIndex index;

    private EhFrame(ElfSource source, long from, long to, long address, long position, long expected) {
        this.source = source;
        this.from = from;
        this.to = to;
        this.position = position;
        this.addressLessPosition = address - position;
        this.index = new AddressIndex(from, to, expected);
    }

    /** Takes the functions from one address up to another. */
    static EhFrame of(Elf elf, long from, long to) throws IOException {
        try (RandomAccessFile file = elf.source().open()) {
            Elf.Segment header = elf.segment(Elf.PT_GNU_EH_FRAME);
            if (header != null) {
                return fromHeader(elf, file, header.address(), from, to);
            }
            Elf.Section section = elf.sectionNamed(file, ".eh_frame");
            if (section != null) {
                return scanned(elf, file, section.address(), section.size(), from, to);
            }
        } catch (DamagedException _) {
            // It is as if there were none.
        }
        return new EhFrame(elf.source(), from, to, 0, 0, 0);
    }

    /** The linker's .eh_frame_hdr points to .eh_frame, and most often lists its functions in order. */
    private static EhFrame fromHeader(Elf elf, RandomAccessFile file, long header, long from, long to)
            throws DamagedException {
        Cursor in = new Cursor(file, Cursor.SCAN).at(elf.positionOf(header));
        long shift = header - in.position();
        if (in.u8() != 1) {
            throw new DamagedException("unknown .eh_frame_hdr");
        }
        int addressEncoding = in.u8();
        int countEncoding = in.u8();
        int encoding = in.u8();
        long address = FrameEntries.pointer(in, addressEncoding, shift, header);
        if (countEncoding == OMITTED || encoding == OMITTED) {
            return scanned(elf, file, address, elf.bytesFrom(address), from, to);
        }
        long count = FrameEntries.pointer(in, countEncoding, shift, header);
        if (count > Math.min(MAX_ENTRIES, elf.bytesFrom(header) / 4)) {
            throw new DamagedException("too many functions");
        }
        EhFrame frames = new EhFrame(elf.source(), from, to, address, elf.positionOf(address), count);
        for (long i = 0; i < count; i++) {
            long function = FrameEntries.pointer(in, encoding, shift, header);
            frames.index.add(function, (int) (FrameEntries.pointer(in, encoding, shift, header) - address));
        }
        frames.index.sort();
        return frames;
    }

    private static EhFrame scanned(Elf elf, RandomAccessFile file, long address, long size, long from, long to)
            throws DamagedException {
        EhFrame frames = new EhFrame(elf.source(), from, to, address, elf.positionOf(address), 0);
        FrameEntries entries = new FrameEntries(file, Cursor.SCAN, frames.addressLessPosition);
        try {
            long offset = 0;
            for (int i = 0; i < MAX_ENTRIES && offset < Math.min(size, Integer.MAX_VALUE); i++) {
                if (entries.read(frames.position + offset) != null) {
                    frames.index.add(entries.start(), (int) offset);
                }
                offset = entries.next() - frames.position;
            }
        } catch (DamagedException _) {
            // An empty entry marks the end.
        }
        frames.index.sort();
        return frames;
    }

    /** The start of the last function that starts at or before an address, or -1. */
    long functionBefore(long address) {
        int i = index.floor(address);
        return i < 0 ? -1 : index.address(i);
    }

    /** The start of the function that spans an address, or -1. */
    long functionAround(long address) throws IOException {
        int i = index.floor(address);
        if (i < 0) {
            return -1;
        }
        try (RandomAccessFile file = source.open()) {
            FrameEntries entries = new FrameEntries(file, Cursor.GLANCE, addressLessPosition);
            return entries.read(position + index.value(i)) != null && address < entries.end() ? index.address(i) : -1;
        } catch (DamagedException _) {
            return -1;
        }
    }

    /** Reads everything twice, first to count, because a growing table would leave megabytes of garbage. */
    long[] unwindTable() throws IOException {
        try (RandomAccessFile file = source.open()) {
            FrameEntries entries = new FrameEntries(file, Cursor.SCAN, addressLessPosition);
            UnwindRows counted = new UnwindRows(from, 0);
            describe(entries, counted);
            UnwindRows rows = new UnwindRows(from, counted.count());
            describe(entries, rows);
            return rows.count() == counted.count() ? rows.table() : new long[0];
        }
    }

    private void describe(FrameEntries entries, UnwindRows rows) {
        FrameProgram program = new FrameProgram(entries, rows);
        int damaged = 0;
        for (int i = 0; i < index.size() && damaged < MAX_DAMAGED; i++) {
            try {
                describeFunction(entries, program, i);
            } catch (DamagedException _) {
                rows.add(index.address(i), UnwindRows.NONE);
                damaged++;
            }
        }
        rows.finish();
    }

    private void describeFunction(FrameEntries entries, FrameProgram program, int i) throws DamagedException {
        FrameEntries.Common common = entries.read(position + index.value(i));
        if (common == null || entries.start() != index.address(i)) {
            throw new DamagedException("not the function's entry");
        }
        // Where functions overlap, the later one wins.
        int later = i + 1;
        long limit = later < index.size() && index.address(later) > entries.start() ? index.address(later) : to;
        program.run(common, Math.min(entries.end(), limit));
    }
}
