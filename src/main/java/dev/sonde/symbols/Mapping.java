package dev.sonde.symbols;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * An executable range of a file, which the kernel may list in several pieces.
 *
 * @param firstPieceEnd with {@code start}, the range's name in /proc/self/map_files
 * @param header the address at which the start of the file is mapped, or 0
 */
record Mapping(long start, long end, long firstPieceEnd, long offset, long inode, String path, long header) {
    private static final String DELETED = " (deleted)";

    /** The named executable ranges in a list such as /proc/self/maps, in order of address. */
    static List<Mapping> readAll(String file) throws IOException {
        List<Mapping> mappings = new ArrayList<>();
        try (var lines = new BufferedReader(new InputStreamReader(new FileInputStream(file), StandardCharsets.UTF_8))) {
            Mapping fileStart = null;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.indexOf('/') < 0 && line.indexOf('[') < 0) {
                    continue;
                }
                Mapping piece = parse(line);
                if (piece.offset == 0) {
                    fileStart = piece;
                }
                if (line.charAt(line.indexOf(' ') + 3) == 'x') {
                    add(mappings, piece, fileStart != null && fileStart.isOfSameFile(piece) ? fileStart.start : 0);
                }
            }
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new IOException(e);
        }
        return mappings;
    }

    /** A line is {@code start-end permissions offset device inode path}. */
    private static Mapping parse(String line) {
        int dash = line.indexOf('-');
        int permissions = line.indexOf(' ') + 1;
        int offset = line.indexOf(' ', permissions) + 1;
        int device = line.indexOf(' ', offset) + 1;
        int inode = line.indexOf(' ', device) + 1;
        int path = line.indexOf(' ', inode) + 1;
        long end = Long.parseUnsignedLong(line, dash + 1, permissions - 1, 16);
        return new Mapping(
                Long.parseUnsignedLong(line, 0, dash, 16),
                end,
                end,
                Long.parseUnsignedLong(line, offset, device - 1, 16),
                Long.parseUnsignedLong(line, inode, path - 1, 10),
                line.substring(path, line.length() - (line.endsWith(DELETED) ? DELETED.length() : 0))
                        .stripLeading(),
                0);
    }

    private static void add(List<Mapping> mappings, Mapping piece, long header) {
        Mapping first = !mappings.isEmpty() && piece.continues(mappings.getLast()) ? mappings.removeLast() : piece;
        mappings.add(new Mapping(
                first.start, piece.end, first.firstPieceEnd, first.offset, first.inode, first.path, header));
    }

    private boolean continues(Mapping earlier) {
        return isOfSameFile(earlier) && start - offset == earlier.start - earlier.offset;
    }

    private boolean isOfSameFile(Mapping other) {
        return inode == other.inode && path.equals(other.path);
    }

    boolean isSameRangeAs(Mapping other) {
        return start == other.start && end == other.end && continues(other);
    }

    boolean isFile() {
        return path.startsWith("/");
    }

    /** Reading a device's memory may have effects. */
    boolean isDevice() {
        return path.startsWith("/dev/") && !path.startsWith("/dev/shm/");
    }

    String name() {
        return path.startsWith("[") && path.endsWith("]")
                ? path.substring(1, path.length() - 1)
                : path.substring(path.lastIndexOf('/') + 1);
    }
}
