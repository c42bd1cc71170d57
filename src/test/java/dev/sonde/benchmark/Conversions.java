package dev.sonde.benchmark;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command {@code convert} on a million samples over 100,000 stacks, from the JVM's start to its end. */
final class Conversions implements Figure {
    private static final List<String> CIRCLE =
            List.of("jfr", "html", "pb.gz", "collapsed", "jfr", "pb.gz", "html", "jfr");

    @Override
    public List<Row> measure(Lab lab) {
        Path large = saved(TestProfiles.large(1_000_000, 100_000));
        Path small = saved(TestProfiles.large(100_000, 10_000));
        List<Row> rows = new ArrayList<>();
        for (int i = 1; i < CIRCLE.size(); i++) {
            String from = CIRCLE.get(i - 1);
            String to = CIRCLE.get(i);
            double seconds = seconds(lab, large, from, to);
            String times = "%.1f s, " + Math.round(seconds / seconds(lab, small, from, to)) + "x";
            rows.add(Row.alone(from + " to " + to + " in 1 GB, and over a tenth", times, seconds, "5 s, 10x"));
        }
        return rows;
    }

    private static Path saved(ProfileData data) {
        Path folder = Scratch.folder();
        CIRCLE.stream().distinct().forEach(format -> Formats.save(data, folder.resolve("in." + format)));
        return folder;
    }

    private static double seconds(Lab lab, Path folder, String from, String to) {
        Jvm jvm = lab.prepare(Jvm.sonde("convert", folder.resolve("in." + from).toString(), "out." + to));
        long start = System.nanoTime();
        jvm.flags("-Xmx900m").run().succeeded();
        return (double) (System.nanoTime() - start) / 1e9;
    }
}
