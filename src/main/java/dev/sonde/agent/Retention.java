package dev.sonde.agent;

import dev.sonde.agent.FilePattern.Maker;
import dev.sonde.codec.Formats;
import dev.sonde.model.ProcessId;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Deletes the oldest periods' files. It touches only plain files with names of this process or of an ended run. */
final class Retention {
    /** The newest file of a running process is of a period that began less than two periods ago. */
    private static final int SILENT_PERIODS = 3;

    private final Path folder;
    private final List<Function<String, Optional<Maker>>> readers;
    private final FleetOptions bounds;

    Retention(Path file, List<Metric> metrics, FleetOptions bounds) {
        folder = file.toAbsolutePath().resolveSibling("");
        readers = Formats.spread(metrics, file).keySet().stream()
                .map(name -> new FilePattern(name).reader())
                .toList();
        this.bounds = bounds;
    }

    /** @param latest the period that was just written, which stays whatever its size, and whatever the clock did */
    void enforce(Instant latest) throws IOException {
        NavigableMap<Instant, List<Path>> periods = new TreeMap<>();
        list().forEach((pid, own) -> {
            if (pid == ProcessId.get() || hasEnded(pid, own.lastKey(), latest)) {
                own.forEach((time, files) ->
                        periods.computeIfAbsent(time, _ -> new ArrayList<>()).addAll(files));
            }
        });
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

    /** A process in another container or on another host cannot be seen from here, but its new files can. */
    private boolean hasEnded(long pid, Instant itsLatest, Instant latest) {
        return itsLatest.plus(bounds.every().multipliedBy(SILENT_PERIODS)).isBefore(latest)
                && ProcessHandle.of(pid).isEmpty();
    }

    /** The files by process, and then by period. */
    private Map<Long, NavigableMap<Instant, List<Path>>> list() throws IOException {
        Map<Long, NavigableMap<Instant, List<Path>>> runs = new HashMap<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(folder)) {
            for (Path file : all) {
                for (Function<String, Optional<Maker>> reader : readers) {
                    Maker maker = reader.apply(file.getFileName().toString()).orElse(null);
                    if (maker != null && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                        runs.computeIfAbsent(maker.pid(), _ -> new TreeMap<>())
                                .computeIfAbsent(maker.time(), _ -> new ArrayList<>())
                                .add(file);
                    }
                }
            }
        }
        return runs;
    }

    /** A file that somebody has just taken away counts as empty. */
    private static long size(List<Path> files) {
        return files.stream().mapToLong(file -> file.toFile().length()).sum();
    }
}
