package dev.sonde.codec;

import dev.sonde.io.AtomicFile;
import dev.sonde.io.Content;
import dev.sonde.io.FileErrors;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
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
    public static void save(ProfileData data, Path file) {
        save(List.of(data), file);
    }

    /** The file with a hyphen and this text before its extension. */
    public static Path withSuffix(Path file, String suffix) {
        return FileFormat.of(file).withSuffix(file, suffix);
    }

    /** Where the profiles of these metrics go: all in the file if its format holds several, else in a file each. */
    public static Map<Path, List<Metric>> spread(List<Metric> metrics, Path file) {
        FileFormat format = FileFormat.of(file);
        if (metrics.size() == 1 || format.holdsSeveral()) {
            return Map.of(file, metrics);
        }
        Map<Path, List<Metric>> files = new LinkedHashMap<>();
        metrics.forEach(metric -> files.put(format.withSuffix(file, metric.toString()), List.of(metric)));
        return files;
    }

    /** As {@link #save(ProfileData, Path)}, for profiles that {@link #spread} puts in one file. */
    public static void save(List<ProfileData> profiles, Path file) {
        FileFormat format = FileFormat.of(file);
        save(file, out -> format.write(profiles, out));
    }

    /** Writes any content in the same safe way. */
    public static void save(Path file, Content content) {
        try {
            AtomicFile.write(file, content);
        } catch (IOException e) {
            throw FileErrors.cannot("write", file, e);
        }
    }

    /** Writes what {@link #save(List, Path)} would put in a file of this name, such as {@code x.jfr}. */
    public static void write(List<ProfileData> profiles, Path name, OutputStream out) throws IOException {
        FileFormat.of(name).write(profiles, out);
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
     * Reads a profile in any format, which the file's content tells. Of a damaged file it keeps what it can, with a
     * warning.
     *
     * @param metric which profile, or null for the first; collapsed text is taken to measure it, or else CPU time
     * @throws java.io.UncheckedIOException if the file cannot be read, or holds no such profile
     */
    public static ProfileData read(Path file, @Nullable Metric metric) {
        List<ProfileData> all = readAll(file, Objects.requireNonNullElse(metric, Metric.CPU));
        for (ProfileData data : all) {
            if (metric == null || data.metric() == metric) {
                return data;
            }
        }
        String held = all.stream().map(data -> data.metric().toString()).collect(Collectors.joining(" and "));
        throw FileErrors.cannot("read", file, new IOException("it holds a profile of " + held + ", not of " + metric));
    }

    /**
     * As {@link #read}, for each metric in the file. There is at least one.
     *
     * @param unnamed the metric of collapsed text, which names none
     */
    public static List<ProfileData> readAll(Path file, Metric unnamed) {
        try {
            List<ProfileData> profiles = new ArrayList<>();
            for (ProfileData data : ProfileReader.read(file, unnamed)) {
                profiles.add(FileErrors.named(file, ProfileValidator.of(data)));
            }
            return List.copyOf(profiles);
        } catch (IOException e) {
            throw FileErrors.cannot("read", file, e);
        } catch (OutOfMemoryError e) {
            throw FileErrors.cannot("read", file, new IOException("it does not fit in the heap. Raise -Xmx", e));
        }
    }
}
