package dev.sonde.attach;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;

/**
 * A file's name in ASCII, on Windows. The JDK sends an agent's path in one encoding and opens it in another, and the
 * temporary folder has the user's name in it.
 */
final class ShortPath {
    private static final int MAX_LENGTH = 32_768;

    private ShortPath() {}

    /** The path itself if that is ASCII, or if the volume keeps no 8.3 names. */
    static String of(String path) {
        if (StandardCharsets.US_ASCII.newEncoder().canEncode(path)) {
            return path;
        }
        try (Arena arena = Arena.ofConfined()) {
            MethodHandle shorten = Linker.nativeLinker()
                    .downcallHandle(
                            SymbolLookup.libraryLookup("kernel32", arena)
                                    .find("GetShortPathNameW")
                                    .orElseThrow(),
                            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
            MemorySegment result = arena.allocate(JAVA_CHAR, MAX_LENGTH);
            int length =
                    (int) shorten.invokeExact(arena.allocateFrom(path, StandardCharsets.UTF_16LE), result, MAX_LENGTH);
            return length > 0 && length < MAX_LENGTH ? result.getString(0, StandardCharsets.UTF_16LE) : path;
        } catch (Throwable _) {
            // Native access is denied. Some JDKs take the long name.
            return path;
        }
    }
}
