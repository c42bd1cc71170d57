package dev.sonde.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Replaces a file with a whole new one, or not at all. */
public final class AtomicFile {
    private AtomicFile() {}

    public static void write(Path file, Content content) throws IOException {
        checkName(file);
        if (isStream(file)) {
            try (OutputStream out = open(file)) {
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
            replace(target, draft);
        } catch (IOException | RuntimeException | Error e) {
            Files.deleteIfExists(draft);
            throw e;
        }
    }

    /** Tries what a write needs. Permission bits alone cannot tell: root, ACLs and read-only mounts overrule them. */
    public static void probe(Path file) throws IOException {
        checkName(file);
        if (!isStream(file)) {
            Path draft = draftBeside(target(file));
            create(draft).close();
            Files.delete(draft);
        }
    }

    private static void checkName(Path file) throws IOException {
        if (Windows.isRunning() && isOnDisk(file) && Windows.isDevice(String.valueOf(file.getFileName()))) {
            throw new IOException("on Windows that is the name of a device. Choose another");
        }
    }

    private static void replace(Path target, Path draft) throws IOException {
        try {
            Files.move(draft, target, ATOMIC_MOVE);
        } catch (FileSystemException e) {
            if (Windows.isRunning() && Files.exists(target)) {
                throw new IOException("it cannot be replaced. Close any program that has it open", e);
            }
            throw e;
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
            open(target).close();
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
        if (!Files.isDirectory(folder) && Files.notExists(folder)) {
            throw new IOException("the folder " + folder + " does not exist");
        }
        if (!isOnDisk(draft)) {
            return Files.newOutputStream(draft, CREATE_NEW, WRITE);
        }
        try {
            if (!draft.toFile().createNewFile()) {
                throw new FileAlreadyExistsException(draft.toString());
            }
        } catch (IOException e) {
            throw new IOException("no file can be made in " + folder + " (" + e.getMessage() + ')', e);
        }
        return open(draft);
    }

    /**
     * Opens a file that exists, and leaves what it holds. The streams of {@link Files} load the JDK's network library,
     * which fixes {@code java.net.preferIPv4Stack} before the program can.
     */
    private static OutputStream open(Path file) throws IOException {
        if (!isOnDisk(file)) {
            return Files.newOutputStream(file, WRITE);
        }
        file.getFileSystem().provider().checkAccess(file, AccessMode.WRITE);
        return new FileOutputStream(file.toFile(), true);
    }

    private static boolean isOnDisk(Path file) {
        return file.getFileSystem().equals(FileSystems.getDefault());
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
