package dev.sonde.core;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads the library where no folder will do. The descriptor stays open: the system knows the library by its number, and
 * would give it to whoever next loaded something through the same.
 */
final class MemoryFile {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final long CLOSE_ON_EXEC = 1;

    /** Before glibc 2.27, {@code memfd_create} has no function. */
    private static final MethodHandle SYSCALL = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().find("syscall").orElseThrow(),
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.firstVariadicArg(1));

    private MemoryFile() {}

    static void load(String name, byte[] library) throws IOException {
        try (DirectoryStream<Path> open = Files.newDirectoryStream(DESCRIPTORS)) {
            for (Path file : open) {
                if (holds(file, name, library.length) && NativeLibrary.claim(file)) {
                    return;
                }
            }
        }
        // Another copy may claim the new file first.
        while (!loadNew(name, library)) {
            Thread.onSpinWait();
        }
    }

    private static boolean holds(Path file, String name, int size) {
        try {
            return Files.readSymbolicLink(file).toString().startsWith("/memfd:" + name + ' ')
                    && Files.size(file) == size;
        } catch (IOException _) {
            return false;
        }
    }

    private static boolean loadNew(String name, byte[] library) throws IOException {
        long descriptor;
        try (Arena arena = Arena.ofConfined()) {
            descriptor = syscall(
                    Platform.required().memfdCreate, arena.allocateFrom(name).address(), CLOSE_ON_EXEC);
        }
        if (descriptor < 0) {
            throw new IOException("memfd_create is refused");
        }
        try {
            Path file = DESCRIPTORS.resolve(Long.toString(descriptor));
            NativeLibrary.write(file, library);
            return NativeLibrary.claim(file);
        } catch (IOException | UnsatisfiedLinkError e) {
            var _ = syscall(Platform.required().close, descriptor, 0);
            throw e;
        }
    }

    private static long syscall(long number, long first, long second) {
        try {
            return (long) SYSCALL.invokeExact(number, first, second);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
