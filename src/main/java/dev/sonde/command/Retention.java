package dev.sonde.command;

import dev.sonde.format.Formats;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Deletes the oldest periods' files. It touches only plain files with names that this process would itself choose. */
final class Retention {
    private final Path folder;
    private final List<FilePattern> patterns;
    private final FleetOptions bounds;

    Retention(Path file, List<Metric> metrics, FleetOptions bounds) {
        folder = file.toAbsolutePath().resolveSibling("");
        patterns = Formats.spread(metrics, file).keySet().stream()
                .map(FilePattern::new)
                .toList();
        this.bounds = bounds;
    }

    /** @param latest the period that was just written, which stays whatever its size, and whatever the clock did */
    void enforce(Instant latest) throws IOException {
        NavigableMap<Instant, List<Path>> periods = list();
        long bytes = size(periods.getOrDefault(latest, List.of()));
        periods.remove(latest);
        int kept = 1;
        IOException failure = null;
        for (List<Path> files : periods.descendingMap().values()) {
            bytes += size(files);
            if (++kept <= bounds.keep() && bytes <= bounds.keepBytes()) {
                continue;
            }
            for (Path file : files) {
                try {
                    Files.deleteIfExists(file);
                } catch (IOException e) {
                    failure = e;
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private NavigableMap<Instant, List<Path>> list() throws IOException {
        NavigableMap<Instant, List<Path>> periods = new TreeMap<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(folder)) {
            for (Path file : all) {
                for (FilePattern pattern : patterns) {
                    Instant time = pattern.timeOf(file.getFileName().toString());
                    if (time != null && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                        periods.computeIfAbsent(time, _ -> new ArrayList<>()).add(file);
                    }
                }
            }
        }
        return periods;
    }

    /** A file that somebody has just taken away counts as empty. */
    private static long size(List<Path> files) {
        return files.stream().mapToLong(file -> file.toFile().length()).sum();
    }
}
