package dev.sonde.command;

import dev.sonde.format.Formats;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where finished profiles go. */
record Output(@Nullable Path file, boolean threads, boolean summary) {
    /** The files that the profiles of these metrics go to. */
    Map<Path, List<Metric>> files(List<Metric> metrics) {
        return file == null ? Map.of() : Formats.spread(metrics, file);
    }

    /** Throws now what saving would throw at the end. */
    void check(List<Metric> metrics) {
        files(metrics).keySet().forEach(Formats::checkWritable);
    }

    void deliver(List<Dataset> recorded, Messages messages) {
        Map<Metric, Dataset> profiles = new LinkedHashMap<>();
        recorded.forEach(data -> profiles.put(data.metric(), threads ? ThreadRoots.add(data) : data));
        if (summary) {
            show(profiles.values(), messages);
        }
        files(List.copyOf(profiles.keySet())).forEach((path, metrics) -> {
            List<Dataset> own = profiles.values().stream()
                    .filter(data -> metrics.contains(data.metric()))
                    .toList();
            try {
                save(own, path, messages);
            } catch (UncheckedIOException e) {
                messages.failure(e);
                rescue(own, path.getFileName(), messages);
            }
        });
    }

    private static void show(Collection<Dataset> profiles, Messages messages) {
        messages.show(profiles.stream().map(Formats::summary).collect(Collectors.joining("\n\n")));
    }

    private static void save(List<Dataset> profiles, Path file, Messages messages) {
        Formats.save(profiles, file);
        messages.say("wrote " + file.toAbsolutePath());
    }

    private void rescue(List<Dataset> profiles, Path name, Messages messages) {
        try {
            save(profiles, Files.createTempDirectory("sonde").resolve(name), messages);
        } catch (IOException | UncheckedIOException e) {
            messages.say("A temporary file failed too: " + e.getMessage());
            if (!summary) {
                show(profiles, messages);
            }
        }
    }
}
