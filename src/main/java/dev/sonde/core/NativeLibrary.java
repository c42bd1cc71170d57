package dev.sonde.core;

import dev.sonde.model.ProcessId;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Loads the native core out of the jar, by way of a private file that is gone again at once, or else from memory.
 *
 * <p>The library is never unloaded, so an application that is redeployed must not load a new one each time. The JDK
 * lends a path to one class loader at a time, until that loader is collected, and the system gives back the library
 * that it already has under that path. So each copy of Sonde tries the same paths in the same order, and takes over the
 * first library that has no owner. What the core remembers must therefore be harmless to its next owner.
 */
final class NativeLibrary {

    private static final int MAX_COPIES = 1024;

    private NativeLibrary() {}

    /** Where to unpack it. The first may be read-only, full or mounted noexec. */
    static List<String> folders() {
        return List.of(System.getProperty("java.io.tmpdir"), "/tmp", "/dev/shm", System.getProperty("user.home"));
    }

    static InputStream open() {
        String library = Platform.required().library();
        InputStream in = NativeLibrary.class.getResourceAsStream(library);
        if (in == null) {
            throw new UnsupportedOperationException("This copy of Sonde was built without " + library + ".");
        }
        return in;
    }

    static void load() {
        var _ = Platform.required();
        checkAccess();
        List<String> failures = new ArrayList<>();
        try (InputStream in = open()) {
            byte[] library = in.readAllBytes();
            String name = nameOf(library);
            for (String folder : folders()) {
                try {
                    loadThrough(Path.of(folder).toAbsolutePath(), name, library);
                    return;
                } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
                    failures.add(String.valueOf(e.getMessage()));
                }
            }
            MemoryFile.load(name, library);
        } catch (IOException | UnsatisfiedLinkError e) {
            failures.add(String.valueOf(e.getMessage()));
            throw new UnsupportedOperationException(
                    "Sonde cannot load its native library (" + String.join("; ", failures)
                            + "). Point -Djava.io.tmpdir at a folder that allows writing and executing.",
                    e);
        }
    }

    /** Before JDK 24, loading would succeed where calling is denied. */
    private static void checkAccess() {
        try {
            var _ = MemorySegment.NULL.reinterpret(0);
        } catch (IllegalCallerException e) {
            Module own = NativeLibrary.class.getModule();
            throw new UnsupportedOperationException(
                    "Sonde is denied native access. Start the JVM with --enable-native-access="
                            + (own.isNamed() ? own.getName() : "ALL-UNNAMED") + ".",
                    e);
        }
    }

    /** The same for all copies of one build in one process. A random name would need a slow SecureRandom, too. */
    private static String nameOf(byte[] library) {
        CRC32 build = new CRC32();
        build.update(library);
        return String.join("-", "sonde", Long.toString(ProcessId.get()), Long.toHexString(build.getValue()));
    }

    private static void loadThrough(Path parent, String name, byte[] library) throws IOException {
        for (int copy = 0; copy < MAX_COPIES; copy++) {
            Path folder = parent.resolve(String.join("-", name, Integer.toString(copy)));
            try {
                Files.createDirectory(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } catch (FileAlreadyExistsException _) {
                // Anybody may have made it, so nothing in it is touched.
                continue;
            }
            Path file = folder.resolve("libsonde.so");
            try {
                write(file, library);
                if (claim(file)) {
                    return;
                }
            } finally {
                Files.deleteIfExists(file);
                Files.deleteIfExists(folder);
            }
        }
        throw new IOException("all of Sonde's names in " + parent + " are taken");
    }

    /** A channel would take longer to set up, and fails on an interrupted thread. */
    static void write(Path file, byte[] library) throws IOException {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            out.write(library);
        }
    }

    /** Loads the library, unless another class loader has it. */
    static boolean claim(Path file) {
        try {
            System.load(file.toString());
            return true;
        } catch (UnsatisfiedLinkError e) {
            if (String.valueOf(e.getMessage()).contains("loaded in another classloader")) {
                return false;
            }
            throw e;
        }
    }
}
