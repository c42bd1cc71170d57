package dev.sonde.agent;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where finished profiles go. */
public record ProfileOutput(@Nullable Path file, boolean threads, boolean summary, View view) {
    /** The files that the profiles of these metrics go to, or none if their names are not known in advance. */
    public Map<Path, List<Metric>> files(List<Metric> metrics) {
        return file == null || (hasPlaceholder(file) && new FilePattern(file).varies())
                ? Map.of()
                : files(metrics, Instant.EPOCH);
    }

    /** The files for profiles that began at this time. */
    public Map<Path, List<Metric>> files(List<Metric> metrics, Instant start) {
        return file == null
                ? Map.of()
                : Formats.spread(metrics, hasPlaceholder(file) ? new FilePattern(file).at(start) : file);
    }

    /** Spares a plain name the regular expressions of a {@link FilePattern}. */
    private static boolean hasPlaceholder(Path file) {
        return file.toString().indexOf('%') >= 0;
    }

    /** The same for the profiles of another process, which {@code %p} then stands for. */
    public ProfileOutput ofProcess(long pid) {
        return file == null ? this : new ProfileOutput(new FilePattern(file).ofProcess(pid), threads, summary, view);
    }

    /** Throws now what saving would throw at the end. */
    public void check(List<Metric> metrics) {
        view.check(metrics);
        for (Path path : files(metrics, Instant.now()).keySet()) {
            Formats.checkWritable(path);
        }
    }

    public void deliver(List<ProfileData> recorded, Messages messages) {
        List<ProfileData> profiles = shaped(recorded);
        summarise(profiles, messages);
        for (var own : spread(profiles, profiles.getFirst().start()).entrySet()) {
            try {
                save(own.getValue(), own.getKey(), messages);
            } catch (UncheckedIOException e) {
                messages.failure(e);
                rescue(own.getValue(), own.getKey().getFileName(), messages);
            }
        }
    }

    /** The profiles as the user wants to see them. */
    public List<ProfileData> shaped(List<ProfileData> recorded) {
        List<ProfileData> shaped = new ArrayList<>();
        for (ProfileData data : recorded) {
            ProfileData selected = view.selectOrKeep(data);
            shaped.add(threads ? ThreadRoots.add(selected) : selected);
        }
        return shaped;
    }

    void summarise(List<ProfileData> profiles, Messages messages) {
        if (summary) {
            messages.show(view.text(profiles));
        }
    }

    /** Each file with the profiles that go in it. */
    Map<Path, List<ProfileData>> spread(List<ProfileData> profiles, Instant start) {
        List<Metric> metrics = new ArrayList<>();
        for (ProfileData data : profiles) {
            metrics.add(data.metric());
        }
        return spread(profiles, metrics, start);
    }

    /** The same for some of the profiles of these metrics. */
    Map<Path, List<ProfileData>> spread(List<ProfileData> profiles, List<Metric> all, Instant start) {
        Map<Metric, ProfileData> byMetric = new LinkedHashMap<>();
        for (ProfileData data : profiles) {
            byMetric.put(data.metric(), data);
        }
        Map<Path, List<ProfileData>> spread = new LinkedHashMap<>();
        for (var metrics : files(all, start).entrySet()) {
            List<ProfileData> own = new ArrayList<>();
            for (Metric metric : metrics.getValue()) {
                if (byMetric.containsKey(metric)) {
                    own.add(byMetric.get(metric));
                }
            }
            spread.put(metrics.getKey(), own);
        }
        return spread;
    }

    private static void save(List<ProfileData> profiles, Path file, Messages messages) {
        Formats.save(profiles, file);
        messages.say("wrote " + file.toAbsolutePath());
    }

    private void rescue(List<ProfileData> profiles, Path name, Messages messages) {
        try {
            save(profiles, Files.createTempDirectory("sonde").resolve(name), messages);
        } catch (IOException | UncheckedIOException e) {
            messages.say("A temporary file failed too: " + e.getMessage());
            if (!summary) {
                messages.show(view.text(profiles));
            }
        }
    }
}
