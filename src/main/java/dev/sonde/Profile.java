package dev.sonde;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Filters;
import dev.sonde.model.Holders;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.Merging;
import dev.sonde.model.NamePattern;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.SpanFilters;
import dev.sonde.model.Units;
import dev.sonde.report.Diffs;
import dev.sonde.report.Listing;
import dev.sonde.report.Queries;
import dev.sonde.report.SpanTables;
import dev.sonde.report.Summary;
import dev.sonde.report.WhySlow;
import dev.sonde.report.desktop.Browser;
import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Trust;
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
    /**
     * An answer to print, or for jshell to echo. Its shares are of the whole profile. The text is for people, and its
     * layout may change. Immutable.
     */
    public static final class Table {
        private final Listing listing;

        private Table(Listing listing) {
            this.listing = listing;
        }

        /** The same answer with up to so many rows, in place of 20. */
        public Table limit(int rows) {
            return new Table(listing.limit(rows));
        }

        /** The heaviest rows, or why there are none. */
        @Override
        public String toString() {
            return listing.text(JshellValueLimit.ofCaller());
        }
    }

    private final ProfileData data;

    Profile(ProfileData data) {
        this.data = data;
    }

    /**
     * Reads a profile: an {@code .html} file that Sonde saved, JFR, pprof, or collapsed text, whose counts are taken as
     * intervals of 10 ms of CPU time. The file's content tells which it is. Of several metrics it gives the first, and
     * of a damaged file what can be read, with a warning.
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

    /** As {@link #read(Path)}, for jshell. */
    public static Profile read(String file) {
        return read(Path.of(Objects.requireNonNull(file, "file")));
    }

    /** As {@link #read(Path, Metric)}, for jshell. */
    public static Profile read(String file, Metric metric) {
        return read(Path.of(Objects.requireNonNull(file, "file")), metric);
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

    /** The time from a sample to this profile's end. For a sample of a live object, that is the object's age. */
    public Duration age(Sample sample) {
        return data.age(Objects.requireNonNull(sample, "sample"));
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

    /** A profile of the samples whose stack holds a match. If none does, it has a warning with the nearest names. */
    public Profile focus(String pattern) {
        return new Profile(Filters.focus(data, List.of(pattern)));
    }

    /** A profile of the samples whose stack holds no match. */
    public Profile exclude(String pattern) {
        return new Profile(Filters.exclude(data, List.of(pattern)));
    }

    /** The same samples without the matching frames. Their weight goes to the nearest caller, and the total stays. */
    public Profile hide(String pattern) {
        return new Profile(Filters.hide(data, List.of(pattern)));
    }

    /**
     * One profile of both.
     *
     * @throws IllegalArgumentException if their metrics differ
     */
    public Profile merge(Profile other) {
        return new Profile(Merging.of(data, Objects.requireNonNull(other, "other").data));
    }

    /**
     * The methods whose shares have changed since an earlier profile, by more than the noise of sampling.
     *
     * @throws IllegalArgumentException if their metrics differ, or one has no samples
     */
    public Table diff(Profile before) {
        return new Table(Diffs.table(Objects.requireNonNull(before, "before").data, data));
    }

    /** For each name of {@linkplain Sonde#span spans}: the count, median, 99th percentile and longest. Then the slowest. */
    public Table spans() {
        return new Table(SpanTables.durations(data));
    }

    /** A profile of the samples inside spans that took longer than this, from their start. An open span counts by its age. */
    public Profile slowerThan(Duration duration) {
        return new Profile(SpanFilters.slowerThan(data, Objects.requireNonNull(duration, "duration")));
    }

    /**
     * A profile of the samples inside the slowest spans of each name.
     *
     * @param fraction of the spans, above 0 and up to 1: 0.01 for the slowest 1%
     */
    public Profile slowest(double fraction) {
        return new Profile(SpanFilters.slowest(data, fraction));
    }

    /** Where the slowest 1% of the spans of this name spend more than the typical ones, the largest cause first. */
    public Table whySlow(String name) {
        return new Table(new WhySlow(data, Objects.requireNonNull(name, "name")).listing());
    }

    /**
     * The same waiting time, charged to the stacks of the threads that held the locks. Where a lock records no owner, as a
     * read lock does, its waits stand under {@code [owner unknown]}.
     *
     * @throws IllegalStateException unless this is a profile of {@link Settings#lock()}
     */
    public Profile holders() {
        return new Profile(Holders.of(data));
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

    /** The methods, by their own weight. */
    public Table hotMethods() {
        return new Table(new Queries(data).hotMethods());
    }

    /** The lines of source, by their own weight. */
    public Table hotLines() {
        return new Table(new Queries(data).hotLines());
    }

    /** The lines of matching methods, by their weight with all that they call. */
    public Table hotLines(String pattern) {
        return new Table(new Queries(data).hotLines(pattern));
    }

    /** What calls matching methods. The rows add up to {@link #share}: only the outermost match of a stack counts. */
    public Table callers(String pattern) {
        return new Table(new Queries(data).callers(pattern));
    }

    /** What matching methods call. The rows add up to {@link #share}: only the innermost match of a stack counts. */
    public Table callees(String pattern) {
        return new Table(new Queries(data).callees(pattern));
    }

    /** The heaviest calls, each under its caller. */
    public Table callTree() {
        return new Table(new Queries(data).callTree());
    }

    /** The heaviest calls under matching methods. */
    public Table callTree(String pattern) {
        return new Table(new Queries(data).callTree(pattern));
    }

    /** The total for each name of a thread. */
    public Table threadTotals() {
        return new Table(new Queries(data).threadTotals());
    }

    /** The total for each value of a label. */
    public Table labelTotals(String key) {
        return new Table(new Queries(data).labelTotals(Objects.requireNonNull(key, "key")));
    }

    /** How right this profile is. */
    public Trust trust() {
        return data.trust();
    }

    /**
     * Writes the profile in the format that the file's extension names: {@code .html}, {@code .jfr},
     * {@code .pb.gz}, {@code .collapsed} or {@code .txt}. A failed write leaves an existing file as it was.
     *
     * @throws IllegalArgumentException if the extension names no format
     * @throws java.io.UncheckedIOException if the file cannot be written
     */
    public void save(Path file) {
        Formats.save(data, Objects.requireNonNull(file, "file"));
    }

    /** As {@link #save(Path)}, for jshell. */
    public void save(String file) {
        save(Path.of(Objects.requireNonNull(file, "file")));
    }

    /** The same, with a note that the recorded work ran so many times. */
    Profile ofRuns(long runs) {
        List<String> notes = new ArrayList<>(data.provenance().notes());
        notes.add(Provenance.RUNS + Units.count(runs) + (runs == 1 ? " time: " : " times: ")
                + Units.weight(metric(), Math.round((double) total() / (double) runs)) + " for each.");
        return new Profile(data.with(data.provenance().withNotes(notes)));
    }

    /**
     * Saves a flame graph in a new temporary folder that only this user can read, and prints its path to
     * {@code System.out}. Where there is a desktop, and {@code java.awt.headless} is not set, it opens the page too.
     *
     * @throws java.io.UncheckedIOException if the file cannot be written
     */
    public void show() {
        System.out.println(Browser.show(data));
    }

    /**
     * One screen: the user's own methods, each charged with the library and JDK code that it calls, and how far to trust
     * that. jshell's echo gets a shorter one, which fits.
     */
    @Override
    public String toString() {
        return new Summary(data).text(JshellValueLimit.ofCaller());
    }
}
