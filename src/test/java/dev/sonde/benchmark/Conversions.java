package dev.sonde.benchmark;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** The command {@code convert} on a million samples over 100,000 stacks, from the JVM's start to its end. */
final class Conversions implements Figure {
    private static final List<String> FORMATS = List.of("jfr", "html", "pb.gz", "collapsed");

    @Override
    public List<Row> measure(Lab lab) {
        Path large = saved(TestProfiles.large(1_000_000, 100_000));
        List<Row> rows = new ArrayList<>();
        for (String from : FORMATS) {
            for (String to : FORMATS) {
                if (!from.equals(to)) {
                    double seconds = Lab.median(DoubleStream.generate(() -> seconds(lab, large, from, to))
                            .limit(lab.rounds(1)));
                    rows.add(Row.alone(from + " to " + to + " in 900 MB", "%.1f s", seconds, "under 5 s"));
                }
            }
        }
        return rows;
    }

    private static Path saved(ProfileData data) {
        Path folder = Scratch.folder();
        FORMATS.forEach(format -> Formats.save(data, folder.resolve("in." + format)));
        return folder;
    }

    private static double seconds(Lab lab, Path folder, String from, String to) {
        Jvm jvm = lab.prepare(Jvm.sonde("convert", folder.resolve("in." + from).toString(), "out." + to));
        long start = System.nanoTime();
        jvm.flags("-Xmx900m").run().succeeded();
        return (double) (System.nanoTime() - start) / 1e9;
    }
}
