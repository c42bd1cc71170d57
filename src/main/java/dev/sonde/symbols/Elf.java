package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The headers of a 64-bit little-endian ELF object, in a file or loaded in memory. An address is the
 * object's own virtual address. A position is where its source has those bytes.
 */
final class Elf {
    static final int PT_DYNAMIC = 2;
    static final int PT_GNU_EH_FRAME = 0x6474e550;
    static final int SHT_SYMTAB = 2;

    private static final int MAGIC = 0x464c457f;
    private static final int CLASS_64_LITTLE_ENDIAN = 0x0102;
    private static final int EM_AARCH64 = 183;
    private static final int PT_LOAD = 1;
    private static final int PT_NOTE = 4;
    private static final int PF_X = 1;
    private static final int NT_GNU_BUILD_ID = 3;
    private static final int GNU = 0x00554e47;
    private static final int SEGMENT_BYTES = 56;
    private static final int SECTION_BYTES = 64;
    private static final int PAGE = 4096;
    private static final int MAX_SEGMENTS = 256;
    private static final int MAX_NOTES = 64;
    private static final int MAX_BUILD_ID = 64;

    record Segment(int type, int flags, long offset, long address, long size, long alignment) {}

    record Section(long name, int type, long address, long offset, long size, int link) {}

    private final ElfSource source;
    private final List<Segment> segments = new ArrayList<>();
    private final long sectionTable;
    private final int sectionCount;
    private final int sectionOfNames;
    private final long bias;
    private final boolean isArm64;

    /** The mapping is null for a debug file, which is not loaded. */
    Elf(ElfSource source, @Nullable Mapping mapping) throws IOException {
        this.source = source;
        long header = source.isMemory() && mapping != null ? mapping.header() : 0;
        try (RandomAccessFile file = source.open()) {
            Cursor in = new Cursor(file, 4 * Cursor.GLANCE).at(header);
            if (in.s32() != MAGIC || in.u16() != CLASS_64_LITTLE_ENDIAN) {
                throw new DamagedException("not 64-bit ELF");
            }
            isArm64 = in.at(header + 18).u16() == EM_AARCH64;
            long segmentTable = header + in.at(header + 32).s64();
            sectionTable = in.s64();
            int segmentCount = Math.min(in.at(header + 56).u16(), MAX_SEGMENTS);
            // The loader leaves sections behind.
            sectionCount = source.isMemory() ? 0 : in.at(60).u16();
            sectionOfNames = in.at(header + 62).u16();
            for (int i = 0; i < segmentCount; i++) {
                segments.add(readSegment(in, segmentTable + (long) i * SEGMENT_BYTES));
            }
        }
        bias = mapping == null ? 0 : biasOf(mapping);
    }

    private static Segment readSegment(Cursor in, long at) throws DamagedException {
        return new Segment(
                in.at(at).s32(),
                in.s32(),
                in.s64(),
                in.s64(),
                in.at(at + 32).s64(),
                in.at(at + 48).s64());
    }

    /** Segments may share a page of the file, as lld lays them out, so only an executable one will do. */
    private long biasOf(Mapping mapping) throws DamagedException {
        for (Segment segment : segments) {
            if (segment.type == PT_LOAD
                    && (segment.flags & PF_X) != 0
                    && mapping.offset() >= (segment.offset & -Math.max(PAGE, segment.alignment))
                    && mapping.offset() < segment.offset + segment.size) {
                return mapping.start() - mapping.offset() + segment.offset - segment.address;
            }
        }
        throw new DamagedException("no such code segment");
    }

    ElfSource source() {
        return source;
    }

    boolean isArm64() {
        return isArm64;
    }

    /** What the loader added to every address. */
    long bias() {
        return bias;
    }

    @Nullable
    Segment segment(int type) {
        for (Segment segment : segments) {
            if (segment.type == type) {
                return segment;
            }
        }
        return null;
    }

    long positionOf(long address) throws DamagedException {
        Segment segment = holding(address);
        return source.isMemory() ? bias + address : segment.offset + address - segment.address;
    }

    /** How many bytes lie between an address and the end of its segment. */
    long bytesFrom(long address) throws DamagedException {
        Segment segment = holding(address);
        return Math.min(segment.address + segment.size - address, source.size());
    }

    boolean holds(long address) {
        return loaded(address) != null;
    }

    private Segment holding(long address) throws DamagedException {
        Segment segment = loaded(address);
        if (segment == null) {
            throw new DamagedException("address in no segment");
        }
        return segment;
    }

    private @Nullable Segment loaded(long address) {
        for (Segment segment : segments) {
            if (segment.type == PT_LOAD && address >= segment.address && address - segment.address < segment.size) {
                return segment;
            }
        }
        return null;
    }

    Section section(Cursor in, int index) throws DamagedException {
        long at = sectionTable + (long) index * SECTION_BYTES;
        return new Section(in.at(at).u32(), in.s32(), in.at(at + 16).s64(), in.s64(), in.s64(), in.s32());
    }

    @Nullable
    Section sectionOfType(Cursor in, int type) throws DamagedException {
        for (int i = 0; i < sectionCount; i++) {
            Section section = section(in, i);
            if (section.type == type) {
                return section;
            }
        }
        return null;
    }

    @Nullable
    Section sectionNamed(RandomAccessFile file, String name) throws DamagedException {
        Cursor in = new Cursor(file, 4 * Cursor.GLANCE);
        Cursor names = new Cursor(file, Cursor.GLANCE);
        long firstName = sectionCount == 0 ? 0 : section(in, sectionOfNames).offset;
        for (int i = 0; i < sectionCount; i++) {
            Section section = section(in, i);
            if (names.at(firstName + section.name).startsWith(name) && names.u8() == 0) {
                return section;
            }
        }
        return null;
    }

    /** Empty if there is none. */
    byte[] buildId() throws IOException {
        try (RandomAccessFile file = source.open()) {
            Cursor in = new Cursor(file, Cursor.GLANCE);
            for (Segment segment : segments) {
                int length = segment.type == PT_NOTE ? seekBuildId(in, segment) : 0;
                if (length > 0) {
                    return in.bytes(length);
                }
            }
            return new byte[0];
        } catch (DamagedException _) {
            return new byte[0];
        }
    }

    private int seekBuildId(Cursor in, Segment notes) throws DamagedException {
        long start = source.isMemory() ? bias + notes.address : notes.offset;
        int alignment = notes.alignment == 8 ? 8 : 4;
        long at = 0;
        for (int i = 0; i < MAX_NOTES && at + 16 < notes.size; i++) {
            long ownerLength = in.at(start + at).u32();
            long length = in.u32();
            if (in.s32() == NT_GNU_BUILD_ID && ownerLength == 4 && in.s32() == GNU && length <= MAX_BUILD_ID) {
                return (int) length;
            }
            at = (at + 12 + ownerLength + alignment - 1) & -alignment;
            at = (at + length + alignment - 1) & -alignment;
        }
        return 0;
    }
}
