package dev.sonde.format;

import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Echo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way in to the formats. Its exceptions carry messages that are fit to show to a user as they are. */
public final class Formats {
    private Formats() {}

    /**
     * Writes a profile in the format that the file's extension names. A failed write leaves an existing file as it was.
     *
     * @throws IllegalArgumentException if the extension names no format
     * @throws java.io.UncheckedIOException if the file cannot be written
     */
    public static void save(Dataset data, Path file) {
        save(List.of(data), file);
    }

    /** Where the profiles of these metrics go: all in the file if its format holds several, else in a file each. */
    public static Map<Path, List<Metric>> spread(List<Metric> metrics, Path file) {
        FileFormat format = FileFormat.of(file);
        if (metrics.size() == 1 || format.holdsSeveral()) {
            return Map.of(file, metrics);
        }
        Map<Path, List<Metric>> files = new LinkedHashMap<>();
        metrics.forEach(metric -> files.put(format.forMetric(file, metric), List.of(metric)));
        return files;
    }

    /** As {@link #save(Dataset, Path)}, for profiles that {@link #spread} puts in one file. */
    public static void save(List<Dataset> profiles, Path file) {
        FileFormat format = FileFormat.of(file);
        try {
            AtomicFile.write(file, out -> format.write(profiles, out));
        } catch (IOException e) {
            throw FileErrors.cannot("write", file, e);
        }
    }

    /** Throws what {@link #save} would throw now. It leaves nothing behind, and an existing file as it is. */
    public static void checkWritable(Path file) {
        FileFormat.of(file);
        try {
            AtomicFile.probe(file);
        } catch (IOException e) {
            throw FileErrors.cannot("write", file, e);
        }
    }

    /**
     * Reads a flame graph that Sonde saved, or collapsed text. The content tells which.
     *
     * @param metric what the profile measures, or null to take the file's word, and CPU time if it has none
     * @throws java.io.UncheckedIOException if the file cannot be read, or holds no such profile
     */
    public static Dataset read(Path file, @Nullable Metric metric) {
        try {
            return ProfileReader.read(file, metric);
        } catch (IOException e) {
            throw FileErrors.cannot("read", file, e);
        }
    }

    /** The warnings, the hottest methods and how far to trust them, for a terminal. It ends without a line break. */
    public static String summary(Dataset data) {
        return TextTable.summary(data);
    }

    /** The same, or as much of it as jshell's echo has room for. */
    public static String summary(Dataset data, Echo echo) {
        return TextTable.summary(data, echo);
    }
}
