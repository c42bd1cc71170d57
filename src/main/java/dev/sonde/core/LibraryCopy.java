package dev.sonde.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A private copy of the native core, for another JVM's {@code -agentpath}. */
public final class LibraryCopy {
    private final Path folder;

    private LibraryCopy(Path folder) {
        this.folder = folder;
    }

    /**
     * Unpacks the library into a new temporary folder.
     *
     * @throws UnsupportedOperationException with the cause and the fix, if no folder will do
     */
    public static LibraryCopy make() {
        var _ = Platform.required();
        for (String parent : NativeLibrary.folders()) {
            try {
                LibraryCopy copy = new LibraryCopy(
                        Files.createTempDirectory(Path.of(parent).toAbsolutePath(), "sonde"));
                if (copy.fill()) {
                    return copy;
                }
                copy.delete();
            } catch (IOException | InvalidPathException _) {
                // The next folder may do.
            }
        }
        throw new UnsupportedOperationException("Sonde cannot unpack its native library. "
                + "Point -Djava.io.tmpdir at a folder that allows writing and executing.");
    }

    /** Fails where the folder is full or mounted noexec, or has a '=', at which the JVM ends an agent's path. */
    private boolean fill() {
        try (InputStream in = NativeLibrary.open()) {
            Files.copy(in, path());
            Files.setPosixFilePermissions(path(), PosixFilePermissions.fromString("r-x------"));
            return Files.isExecutable(path()) && !path().toString().contains("=");
        } catch (IOException _) {
            return false;
        }
    }

    public Path path() {
        return folder.resolve(Platform.required().library());
    }

    public void delete() {
        try {
            Files.deleteIfExists(path());
            Files.deleteIfExists(folder);
        } catch (IOException _) {
            // A file left in a temporary folder is not worth a failed run.
        }
    }
}
