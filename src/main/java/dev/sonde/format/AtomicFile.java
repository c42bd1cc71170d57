package dev.sonde.format;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Replaces a file with a whole new one, or not at all. */
final class AtomicFile {
    private AtomicFile() {}

    static void write(Path file, Formats.Content content) throws IOException {
        if (isStream(file)) {
            try (OutputStream out = Files.newOutputStream(file, WRITE)) {
                content.writeTo(out);
            }
            return;
        }
        Path target = target(file);
        Path draft = draftBeside(target);
        OutputStream out = create(draft);
        try {
            try (out) {
                keepPermissions(target, draft);
                content.writeTo(out);
            }
            Files.move(draft, target, ATOMIC_MOVE);
        } catch (IOException | RuntimeException | Error e) {
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    /** Tries what a write needs. Permission bits alone cannot tell: root, ACLs and read-only mounts overrule them. */
    static void probe(Path file) throws IOException {
        if (!isStream(file)) {
            Path draft = draftBeside(target(file));
            create(draft).close();
            Files.delete(draft);
        }
    }

    /** A pipe or a device must be written in place, since a rename would put a file where it was. */
    private static boolean isStream(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).isOther();
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    /** Follows links by hand, since the last may point at a file that is yet to be. A loop failed in isStream. */
    private static Path target(Path file) throws IOException {
        Path target = file.toAbsolutePath();
        while (Files.isSymbolicLink(target)) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        if (Files.isDirectory(target)) {
            throw new IOException("it is a folder");
        }
        if (Files.exists(target)) {
            // A rename would replace a write-protected file without a word. Opening it changes nothing.
            Files.newOutputStream(target, WRITE).close();
        }
        return target;
    }

    /** Not Files.createTempFile, whose files only their owner can read. */
    private static Path draftBeside(Path target) {
        return target.resolveSibling(
                ".sonde-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    }

    private static OutputStream create(Path draft) throws IOException {
        Path folder = draft.resolveSibling("");
        try {
            return Files.newOutputStream(draft, CREATE_NEW, WRITE);
        } catch (NoSuchFileException e) {
            String state = Files.isDirectory(folder) ? "takes no new files" : "does not exist";
            throw new IOException("the folder " + folder + " " + state, e);
        } catch (AccessDeniedException e) {
            throw new IOException("permission to create a file in " + folder + " is denied", e);
        }
    }

    private static void keepPermissions(Path target, Path draft) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (view != null && Files.exists(target)) {
            var permissions = view.readAttributes().permissions();
            // Mounts with fixed permissions refuse any attempt to set them.
            if (!permissions.equals(Files.getPosixFilePermissions(draft))) {
                Files.setPosixFilePermissions(draft, permissions);
            }
        }
    }
}
