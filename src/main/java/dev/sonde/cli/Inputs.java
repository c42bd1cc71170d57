package dev.sonde.cli;

import dev.sonde.agent.Messages;
import dev.sonde.codec.Formats;
import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Merging;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the profiles that a command line names.
 *
 * @param metric the only one to keep, which is also what collapsed text measures; null for all
 */
record Inputs(@Nullable Metric metric) {
    static final String METRIC_HELP =
            "Only this metric: cpu, wall, alloc, live, lock, nativemem, nativelive or a counter. It also says what collapsed"
                    + " text measures, which is otherwise cpu.";

    private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

    /** @param word the value of {@code -e}, if it was given */
    static Inputs of(@Nullable String word) {
        if (word == null) {
            return new Inputs(null);
        }
        if (!word.matches("[\\w-]+")) {
            throw new IllegalArgumentException(
                    "For a file, -e takes one of " + Arrays.toString(Metric.values()) + ", not '" + word + "'.");
        }
        return new Inputs(RecordingConfig.parse(word).metric());
    }

    static void checkOneDash(List<Path> files) {
        if (files.stream().filter(StandardOutput::isDash).count() > 1) {
            throw new IllegalArgumentException("Standard input can be read only once. Give - once.");
        }
    }

    /** One profile for each metric, and at least one. */
    List<ProfileData> merged(List<Path> files) {
        checkOneDash(files);
        List<ProfileData> all = new ArrayList<>();
        files.forEach(file -> all.addAll(read(file)));
        List<ProfileData> kept = all.stream()
                .filter(data -> metric == null || data.metric() == metric)
                .toList();
        if (kept.isEmpty()) {
            throw new IllegalStateException("There is no profile of " + metric + " in "
                    + (files.size() == 1 ? files.getFirst() : "these files") + ", only of " + metrics(all) + '.');
        }
        return Merging.byMetric(kept);
    }

    static List<Metric> metrics(List<ProfileData> profiles) {
        return profiles.stream().map(ProfileData::metric).distinct().toList();
    }

    /** For a result that would not show them. */
    static void sayWarnings(List<ProfileData> profiles, Messages messages) {
        profiles.stream()
                .map(ProfileData::provenance)
                .map(Provenance::warnings)
                .flatMap(List::stream)
                .distinct()
                .forEach(warning -> messages.say("warning: " + warning));
    }

    private List<ProfileData> read(Path file) {
        Metric unnamed = Objects.requireNonNullElse(metric, Metric.CPU);
        if (!StandardOutput.isDash(file)) {
            return Formats.readAll(file, unnamed);
        }
        try {
            return opens(STANDARD_INPUT) ? Formats.readAll(STANDARD_INPUT, unnamed) : readCopyOfInput(unnamed);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read standard input: " + e.getMessage() + '.', e);
        }
    }

    /** Not every system has the name, and Linux cannot open a socket by it. A named pipe would wait for a writer. */
    private static boolean opens(Path input) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString().startsWith("pipe:")
                    && Files.isReadable(input);
        } catch (IOException _) {
            return false;
        }
    }

    private static List<ProfileData> readCopyOfInput(Metric unnamed) throws IOException {
        Path folder = Files.createTempDirectory("sonde");
        Path copy = folder.resolve("standard-input");
        try {
            Files.copy(System.in, copy);
            return Formats.readAll(copy, unnamed);
        } finally {
            Files.deleteIfExists(copy);
            Files.delete(folder);
        }
    }
}
