package dev.sonde.cli;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The format of standard output, which has no name to tell it by. */
final class FormatFlag {
    private static final String CHOICES = "collapsed, txt, html, jfr or pprof";

    @Option(
            names = {"-o", "--format"},
            paramLabel = "FORMAT",
            description = "What - writes to standard output: " + CHOICES + " (default: collapsed).")
    private @Nullable String format;

    /** Refuses the flag beside a file's name. */
    void checkAbsent() {
        if (format != null) {
            throw new IllegalArgumentException(
                    "--format is for standard output, as a file's extension picks its format. Give - as the file.");
        }
    }

    /** Throws now what {@link #write} would throw for these metrics. */
    void check(List<Metric> metrics) {
        if (Formats.spread(metrics, name()).size() > 1) {
            throw new IllegalArgumentException("This format holds one metric, and there are " + metrics
                    + ". Choose one with -e, or give --format jfr, pprof or txt.");
        }
    }

    void write(List<ProfileData> profiles) {
        check(profiles.stream().map(ProfileData::metric).toList());
        StandardOutput.write(out -> Formats.write(profiles, name(), out));
    }

    /** The name of a file in this format. */
    Path name() {
        String word = format == null ? "collapsed" : format.toLowerCase(Locale.ROOT);
        try {
            Path name = Path.of("out." + word);
            Formats.spread(List.of(Metric.CPU), name);
            return name;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("There is no format '" + format + "'. Choose " + CHOICES + '.', e);
        }
    }
}
