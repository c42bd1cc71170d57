package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Finds the symbols that were stripped from an object into a separate file, in the places where GDB looks. */
final class DebugFiles {
    static final String SYSTEM_ROOT = "/usr/lib/debug";

    private static final long LARGEST_TO_CHECKSUM = 512L << 20;
    private static final long NO_CHECKSUM = -1;

    private DebugFiles() {}

    static @Nullable SymbolTable symbols(Elf elf, String path, String root) throws IOException {
        byte[] id = elf.buildId();
        if (id.length > 1) {
            String hex = HexFormat.of().formatHex(id);
            String file = String.join("/", root, ".build-id", hex.substring(0, 2), hex.substring(2));
            SymbolTable symbols = ifMatching(file.concat(".debug"), id, NO_CHECKSUM);
            if (symbols != null) {
                return symbols;
            }
        }
        return linked(elf, id, path.substring(0, Math.max(0, path.lastIndexOf('/'))), root);
    }

    private static @Nullable SymbolTable linked(Elf elf, byte[] id, String folder, String root) throws IOException {
        String name;
        long checksum;
        try (RandomAccessFile file = elf.source().open()) {
            Elf.Section link = elf.sectionNamed(file, ".gnu_debuglink");
            if (link == null) {
                return null;
            }
            Cursor in = new Cursor(file, Cursor.GLANCE);
            name = in.at(link.offset()).string();
            checksum = in.at(link.offset() + link.size() - 4).u32();
        } catch (DamagedException _) {
            return null;
        }
        if (name.contains("/")) {
            return null;
        }
        for (String place : List.of(folder, folder.concat("/.debug"), root.concat(folder))) {
            SymbolTable symbols = ifMatching(String.join("/", place, name), id, checksum);
            if (symbols != null) {
                return symbols;
            }
        }
        return null;
    }

    private static @Nullable SymbolTable ifMatching(String path, byte[] id, long checksum) {
        try {
            Elf debug = new Elf(ElfSource.of(path), null);
            byte[] debugId = debug.buildId();
            boolean matches = (id.length > 0 && debugId.length > 0)
                    ? Arrays.equals(id, debugId)
                    : hasChecksum(debug.source(), checksum);
            return matches ? SymbolTable.full(debug) : null;
        } catch (IOException _) {
            return null;
        }
    }

    private static boolean hasChecksum(ElfSource source, long checksum) throws IOException {
        if (checksum == NO_CHECKSUM || source.size() > LARGEST_TO_CHECKSUM) {
            return false;
        }
        CRC32 crc = new CRC32();
        byte[] bytes = new byte[Cursor.SCAN];
        try (RandomAccessFile file = source.open()) {
            for (long left = source.size(); left > 0; left -= bytes.length) {
                int count = (int) Math.min(left, bytes.length);
                file.readFully(bytes, 0, count);
                crc.update(bytes, 0, count);
            }
        }
        return crc.getValue() == checksum;
    }
}
