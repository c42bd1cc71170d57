package dev.sonde.symbols;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file as it was when first seen. Positions that were learnt from it hold whenever it opens. */
final class ElfSource {
    /** A position is an address, and an unmapped one is an error rather than a fault. */
    static final ElfSource MEMORY = new ElfSource(Path.of("/proc/self/mem"), null);

    private final Path path;
    private final @Nullable BasicFileAttributes seen;

    private ElfSource(Path path, @Nullable BasicFileAttributes seen) {
        this.path = path;
        this.seen = seen;
    }

    /** Takes only a regular file, because opening a pipe or a device may block. */
    static ElfSource of(String name) throws IOException {
        try {
            Path path = Path.of(name);
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (attributes.isRegularFile()) {
                return new ElfSource(path, attributes);
            }
        } catch (InvalidPathException e) {
            throw new IOException(e);
        }
        throw new FileNotFoundException(name);
    }

    long inode() throws IOException {
        return (Long) Files.getAttribute(path, "unix:ino");
    }

    long size() {
        return seen == null ? Long.MAX_VALUE : seen.size();
    }

    boolean isMemory() {
        return seen == null;
    }

    boolean hasChanged() {
        if (seen == null) {
            return false;
        }
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            return !Objects.equals(now.fileKey(), seen.fileKey())
                    || now.size() != seen.size()
                    || !now.lastModifiedTime().equals(seen.lastModifiedTime());
        } catch (IOException _) {
            return true;
        }
    }

    RandomAccessFile open() throws IOException {
        if (hasChanged()) {
            throw new FileNotFoundException(path.toString());
        }
        return new RandomAccessFile(path.toFile(), "r");
    }
}
