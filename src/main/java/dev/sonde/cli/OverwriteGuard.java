package dev.sonde.cli;

import dev.sonde.agent.Messages;
import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;

/** Keeps a slip on a command line from costing a profile. */
final class OverwriteGuard {
    private OverwriteGuard() {}

    static void refuseAnInput(Path output, List<Path> inputs, String fix) {
        for (Path input : inputs) {
            if (!StandardOutput.isDash(input) && isSameFile(input, output)) {
                throw new IllegalArgumentException(output + " is both an input and the output. " + fix);
            }
        }
    }

    /** As in {@code convert *.jfr}, where the last input would be taken for the output. */
    static void refuseALikelyInput(Path output, List<Path> inputs) {
        if (hasContent(output)
                && inputs.stream().anyMatch(input -> ending(input).equals(ending(output)))) {
            throw new IllegalArgumentException(output + " exists and looks like one more input. "
                    + "Put the file to write last, or give --force to replace this one.");
        }
    }

    /** Saves, and keeps what the file held before, if that differs, under its name and a tilde. */
    static void saveWithBackup(List<ProfileData> profiles, Path file, Messages messages) {
        if (!hasContent(file)) {
            Formats.save(profiles, file);
            return;
        }
        Path backup = Path.of(file + "~");
        Path copy = file.resolveSibling(".sonde-" + ProcessHandle.current().pid() + ".old");
        try {
            try {
                Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
                Formats.save(profiles, file);
            } catch (IOException | RuntimeException | Error e) {
                Files.deleteIfExists(copy);
                throw e;
            }
            if (Files.mismatch(copy, file) < 0) {
                Files.delete(copy);
            } else {
                Files.move(copy, backup, StandardCopyOption.ATOMIC_MOVE);
                messages.say("kept the earlier " + file + " as " + backup);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot keep the earlier " + file + " (" + e.getMessage() + ").", e);
        }
    }

    private static boolean hasContent(Path file) {
        return Files.isRegularFile(file) && file.toFile().length() > 0;
    }

    private static String ending(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException _) {
            return false;
        }
    }
}
