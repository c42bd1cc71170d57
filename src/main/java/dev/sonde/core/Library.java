package dev.sonde.core;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** Loads the native core out of the jar, by way of a private file that is gone again at once. */
final class Library {
    static final String RESOURCE = "libsonde-linux-x64.so";

    private Library() {}

    static void checkSystem() {
        String system = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!system.equals("Linux on amd64")) {
            throw new UnsupportedOperationException(
                    "Sonde's native core is for Linux on x86-64; this is " + system + ".");
        }
    }

    /** Where to unpack it. The first may be read-only, full or mounted noexec. */
    static List<String> folders() {
        return List.of(System.getProperty("java.io.tmpdir"), "/tmp", "/dev/shm", System.getProperty("user.home"));
    }

    static InputStream open() {
        InputStream in = Library.class.getResourceAsStream(RESOURCE);
        if (in == null) {
            throw new UnsupportedOperationException("This copy of Sonde was built without " + RESOURCE + ".");
        }
        return in;
    }

    static void load() {
        checkSystem();
        List<String> failures = new ArrayList<>();
        for (String folder : folders()) {
            try {
                // Before JDK 24, loading would succeed where calling is denied.
                var _ = MemorySegment.NULL.reinterpret(0);
                loadThrough(Path.of(folder).toAbsolutePath());
                return;
            } catch (IOException | InvalidPathException | UnsatisfiedLinkError e) {
                failures.add(String.valueOf(e.getMessage()));
            } catch (IllegalCallerException e) {
                Module own = Library.class.getModule();
                throw new UnsupportedOperationException(
                        "Sonde is denied native access. Start the JVM with --enable-native-access="
                                + (own.isNamed() ? own.getName() : "ALL-UNNAMED") + ".",
                        e);
            }
        }
        throw new UnsupportedOperationException("Sonde cannot load its native library (" + String.join("; ", failures)
                + "). Point -Djava.io.tmpdir at a folder that allows writing and executing.");
    }

    private static void loadThrough(Path parent) throws IOException {
        // Files.createTempDirectory would start a SecureRandom, which takes longer than all the rest.
        Path folder = Files.createDirectory(
                parent.resolve("sonde-".concat(Long.toHexString(System.nanoTime()))),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path file = folder.resolve("libsonde.so");
        try (InputStream in = open()) {
            Files.copy(in, file);
            System.load(file.toString());
        } finally {
            Files.deleteIfExists(file);
            Files.deleteIfExists(folder);
        }
    }
}
