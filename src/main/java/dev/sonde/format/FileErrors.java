package dev.sonde.format;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Puts an I/O failure in plain words. The JDK's message is often only a path. */
final class FileErrors {
    private FileErrors() {}

    static UncheckedIOException cannot(String verb, Path file, IOException failure) {
        String cause = switch (failure) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "permission is denied";
            case FileSystemException system -> clause(system.getReason(), failure);
            default -> clause(failure.getMessage(), failure);
        };
        return new UncheckedIOException(Printable.of("Cannot " + verb + " " + file + ": " + cause + "."), failure);
    }

    private static String clause(@Nullable String reason, IOException failure) {
        return reason == null || reason.isEmpty()
                ? failure.getClass().getSimpleName()
                : Character.toLowerCase(reason.charAt(0)) + reason.substring(1);
    }
}
