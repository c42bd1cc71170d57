package dev.sonde;

import dev.sonde.format.Formats;
import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Trust;
import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.NamePattern;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The samples of one metric over a span of time. Immutable.
 *
 * <p>A <em>pattern</em> matches whole parts of a frame's name from the right, and {@code *} matches anything:
 * {@code Parser.parse} matches {@code com.acme.Parser.parse} and the lambdas inside it, but not
 * {@code JsonParser.parseAll}. A bare class name matches its methods, and {@code $} counts as a dot.
 */
public final class Profile {
    private final Dataset data;

    Profile(Dataset data) {
        this.data = data;
    }

    /**
     * Reads a profile from an {@code .html} file that Sonde saved, with nothing lost, or from collapsed text, whose
     * counts are taken as intervals of 10 ms of CPU time. The file's content tells which it is.
     *
     * @throws java.io.UncheckedIOException if the file cannot be read or holds no profile
     */
    public static Profile read(Path file) {
        return new Profile(Formats.read(Objects.requireNonNull(file, "file"), null));
    }

    /**
     * Like {@link #read(Path)}, for one metric. Collapsed text, which names none, is taken to measure it.
     *
     * @throws java.io.UncheckedIOException if the file cannot be read or holds no profile of that metric
     */
    public static Profile read(Path file, Metric metric) {
        Objects.requireNonNull(metric, "metric");
        return new Profile(Formats.read(Objects.requireNonNull(file, "file"), metric));
    }

    /** What was measured. */
    public Metric metric() {
        return data.metric();
    }

    /** How long the recording ran, by the wall clock. */
    public Duration duration() {
        return data.duration();
    }

    /** The samples. */
    public Stream<Sample> samples() {
        return Collections.<Sample>unmodifiableList(data.events()).stream();
    }

    /** The sum of the samples' weights. */
    public long total() {
        return data.total();
    }

    /** The share of the total, from 0 to 1, spent in matching methods and in all that they call. */
    public double share(String pattern) {
        return data.share(new NamePattern(pattern));
    }

    /** The share of the total, from 0 to 1, spent in matching methods themselves. */
    public double selfShare(String pattern) {
        return data.selfShare(new NamePattern(pattern));
    }

    /** A profile of the samples that pass the test. Its trust counts those, and all losses. */
    public Profile filter(Predicate<? super Sample> keep) {
        Objects.requireNonNull(keep, "keep");
        return new Profile(data.with(data.events().stream().filter(keep).toList()));
    }

    /** A profile for each value of a label, sorted by value. Samples without the label are in none of them. */
    public Map<String, Profile> byLabel(String key) {
        Objects.requireNonNull(key, "key");
        Map<String, List<Event>> groups = new TreeMap<>();
        for (Event event : data.events()) {
            String value = event.labels().get(key);
            if (value != null) {
                groups.computeIfAbsent(value, _ -> new ArrayList<>()).add(event);
            }
        }
        Map<String, Profile> profiles = new TreeMap<>();
        groups.forEach((value, events) -> profiles.put(value, new Profile(data.with(events))));
        return Collections.unmodifiableMap(profiles);
    }

    /** How right this profile is. */
    public Trust trust() {
        return data.trust();
    }

    /**
     * Writes the profile in the format that the file's extension names: {@code .html}, {@code .txt} or
     * {@code .collapsed}. A failed write leaves an existing file as it was.
     *
     * @throws IllegalArgumentException if the extension names no format
     * @throws java.io.UncheckedIOException if the file cannot be written
     */
    public void save(Path file) {
        Formats.save(data, Objects.requireNonNull(file, "file"));
    }

    /** A table of the hottest methods, and how far to trust it. */
    @Override
    public String toString() {
        return Formats.summary(data);
    }
}
