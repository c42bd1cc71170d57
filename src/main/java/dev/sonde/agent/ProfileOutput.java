package dev.sonde.agent;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where finished profiles go. */
public record ProfileOutput(@Nullable Path file, boolean threads, boolean summary) {
    /** The files that the profiles of these metrics go to, or none if their names are not known in advance. */
    public Map<Path, List<Metric>> files(List<Metric> metrics) {
        return file == null || new FilePattern(file).varies() ? Map.of() : files(metrics, Instant.EPOCH);
    }

    /** The files for profiles that began at this time. */
    public Map<Path, List<Metric>> files(List<Metric> metrics, Instant start) {
        return file == null ? Map.of() : Formats.spread(metrics, new FilePattern(file).at(start));
    }

    /** The same for the profiles of another process, which {@code %p} then stands for. */
    public ProfileOutput ofProcess(long pid) {
        return file == null ? this : new ProfileOutput(new FilePattern(file).ofProcess(pid), threads, summary);
    }

    /** Throws now what saving would throw at the end. */
    public void check(List<Metric> metrics) {
        files(metrics, Instant.now()).keySet().forEach(Formats::checkWritable);
    }

    public void deliver(List<ProfileData> recorded, Messages messages) {
        List<ProfileData> profiles = shaped(recorded);
        summarise(profiles, messages);
        spread(profiles, profiles.getFirst().start()).forEach((path, own) -> {
            try {
                save(own, path, messages);
            } catch (UncheckedIOException e) {
                messages.failure(e);
                rescue(own, path.getFileName(), messages);
            }
        });
    }

    /** The profiles as the user wants to see them. */
    public List<ProfileData> shaped(List<ProfileData> recorded) {
        return threads ? recorded.stream().map(ThreadRoots::add).toList() : recorded;
    }

    void summarise(List<ProfileData> profiles, Messages messages) {
        if (summary) {
            messages.show(summaries(profiles));
        }
    }

    /** Each file with the profiles that go in it. */
    Map<Path, List<ProfileData>> spread(List<ProfileData> profiles, Instant start) {
        Map<Path, List<ProfileData>> spread = new LinkedHashMap<>();
        files(profiles.stream().map(ProfileData::metric).toList(), start)
                .forEach((path, metrics) -> spread.put(
                        path,
                        profiles.stream()
                                .filter(data -> metrics.contains(data.metric()))
                                .toList()));
        return spread;
    }

    public static String summaries(List<ProfileData> profiles) {
        return profiles.stream().map(Formats::summary).collect(Collectors.joining("\n\n"));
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
                messages.show(summaries(profiles));
            }
        }
    }
}
