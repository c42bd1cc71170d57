package dev.sonde.symbols;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Finds a readable copy of a loaded object, whose file may since have been deleted or replaced. */
final class ElfLocator {
    /** Enough for the headers and, as linkers lay them out, the build id. */
    private static final int FINGERPRINTED_BYTES = 1024;

    private static final long UNREADABLE = -1;
    private static final long NOT_ELF = -2;

    private final Mapping mapping;
    private final long fingerprint;

    private ElfLocator(Mapping mapping, long fingerprint) {
        this.mapping = mapping;
        this.fingerprint = fingerprint;
    }

    /** Null if the mapping is not of an ELF object. A file that cannot be read is taken for one. */
    static @Nullable ElfLocator of(Mapping mapping) {
        if (mapping.isDevice()) {
            return null;
        }
        long fingerprint = fingerprintNow(mapping);
        boolean isElf = fingerprint == UNREADABLE
                ? mapping.isFile() || mapping.path().equals("[vdso]")
                : fingerprint != NOT_ELF;
        return isElf ? new ElfLocator(mapping, fingerprint) : null;
    }

    Mapping mapping() {
        return mapping;
    }

    /** A library that is unloaded, rewritten and loaded again often gets its old inode and address. */
    boolean isLoadedAs(Mapping now) {
        if (!mapping.isSameRangeAs(now)) {
            return false;
        }
        long fingerprintNow = fingerprintNow(now);
        return fingerprintNow == UNREADABLE || fingerprintNow == fingerprint;
    }

    /** Whether positions that were learnt from the source would now give some other object's bytes. */
    boolean hasLeft(ElfSource source) {
        return source.isMemory() ? fingerprint(source, mapping.header()) != fingerprint : source.hasChanged();
    }

    /** A file comes first: it has sections, and reading it adds nothing to the process's resident memory. */
    Elf read() throws IOException {
        Elf elf = null;
        if (mapping.isFile()) {
            elf = inFile(mapping.path());
            elf = elf != null ? elf : inFile(linkToMappedFile());
        }
        if (elf != null) {
            return elf;
        }
        if (fingerprint == UNREADABLE || hasLeft(ElfSource.MEMORY)) {
            throw new FileNotFoundException(mapping.path());
        }
        return new Elf(ElfSource.MEMORY, mapping);
    }

    /** Only a privileged process may follow this link. */
    private String linkToMappedFile() {
        String range = String.join("-", Long.toHexString(mapping.start()), Long.toHexString(mapping.firstPieceEnd()));
        return "/proc/self/map_files/".concat(range);
    }

    private @Nullable Elf inFile(String path) {
        try {
            ElfSource source = ElfSource.of(path);
            if (fingerprint != UNREADABLE && fingerprint(source, 0) != fingerprint) {
                return null;
            }
            Elf elf = new Elf(source, mapping);
            return source.inode() == mapping.inode() || hasLoadedBuildId(elf) ? elf : null;
        } catch (IOException _) {
            return null;
        }
    }

    /** An overlay file system may show one inode in the memory map and another in the directory. */
    private boolean hasLoadedBuildId(Elf elf) throws IOException {
        byte[] id = elf.buildId();
        return id.length > 0 && Arrays.equals(id, new Elf(ElfSource.MEMORY, mapping).buildId());
    }

    private static long fingerprintNow(Mapping mapping) {
        long fingerprint = mapping.header() == 0 ? UNREADABLE : fingerprint(ElfSource.MEMORY, mapping.header());
        if (fingerprint != UNREADABLE || !mapping.isFile()) {
            return fingerprint;
        }
        try {
            ElfSource source = ElfSource.of(mapping.path());
            return source.inode() == mapping.inode() ? fingerprint(source, 0) : UNREADABLE;
        } catch (IOException _) {
            return UNREADABLE;
        }
    }

    private static long fingerprint(ElfSource source, long header) {
        // A shorter file is padded with zeros, here as in memory.
        byte[] bytes = new byte[FINGERPRINTED_BYTES];
        try (RandomAccessFile file = source.open()) {
            file.seek(header);
            if (file.read(bytes) <= 0) {
                return UNREADABLE;
            }
        } catch (IOException _) {
            return UNREADABLE;
        }
        if (bytes[0] != 0x7f || bytes[1] != 'E' || bytes[2] != 'L' || bytes[3] != 'F') {
            return NOT_ELF;
        }
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }
}
