package dev.sonde.io;

import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts an I/O failure in plain words. The JDK's message is often only a path. */
public final class FileErrors {
    public static final String READABLE = "Sonde reads its own .html files, JFR, pprof and collapsed text";

    private FileErrors() {}

    /** The warning for a file of which only a part could be read. */
    public static String keptBefore(IOException damage) {
        return Provenance.damaged(String.valueOf(damage.getMessage()));
    }

    /** Puts the file's name in the warnings of its reader. */
    public static ProfileData named(Path file, ProfileData data) {
        Provenance read = data.provenance();
        List<String> warnings = read.warnings().stream()
                .map(text -> text.startsWith(Provenance.DAMAGED) ? file + text.substring("The file".length()) : text)
                .toList();
        Provenance all = read.withWarnings(warnings);
        return new ProfileData(data.metric(), data.interval(), data.start(), data.duration(), data.events(), all);
    }

    public static UncheckedIOException cannot(String verb, Path file, IOException failure) {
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
