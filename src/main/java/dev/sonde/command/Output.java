package dev.sonde.command;

import dev.sonde.format.Formats;
import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a finished profile goes. */
record Output(@Nullable Path file, boolean threads, boolean summary) {
    /** Throws now what saving would throw at the end. */
    void check() {
        if (file != null) {
            Formats.checkWritable(file);
        }
    }

    void deliver(Dataset recorded, Messages messages) {
        Dataset data = threads ? ThreadRoots.add(recorded) : recorded;
        if (summary) {
            messages.show(Formats.summary(data));
        }
        if (file == null) {
            return;
        }
        try {
            save(data, file, messages);
        } catch (UncheckedIOException e) {
            messages.failure(e);
            rescue(data, file.getFileName(), messages);
        }
    }

    private static void save(Dataset data, Path file, Messages messages) {
        Formats.save(data, file);
        messages.say("wrote " + file.toAbsolutePath());
    }

    private void rescue(Dataset data, Path name, Messages messages) {
        try {
            save(data, Files.createTempDirectory("sonde").resolve(name), messages);
        } catch (IOException | UncheckedIOException e) {
            messages.say("A temporary file failed too: " + e.getMessage());
            if (!summary) {
                messages.show(Formats.summary(data));
            }
        }
    }
}
