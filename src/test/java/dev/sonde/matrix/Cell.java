package dev.sonde.matrix;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Samples;
import java.util.Locale;
import workloads.Database;

/** Runs in each JVM of the matrix: prints its figures on one line, and exits with 1 if one falls short. */
public final class Cell {
    static final String HEADING =
            "Compile reaches main | biased | Database reaches main | biased | Relay in order | Requests whole";

    private static final Settings SETTINGS = Settings.parse("cpu:250us,engine=walker");

    private boolean passed = true;

    private Cell() {}

    public static void main(String[] arguments) throws Exception {
        double seconds = Double.parseDouble(arguments[0]);
        Cell cell = new Cell();
        String line = cell.program(() -> Programs.compile(seconds))
                + cell.program(() -> Database.main(arguments))
                + cell.figure(
                        Samples.share(
                                profile(() -> Programs.relay(Math.max(700, (long) (seconds * 300)))),
                                Programs::inOrder),
                        0.995,
                        1)
                + cell.figure(
                        Programs.wholeRequests(
                                Sonde.profile(SETTINGS, () -> Programs.requests(Math.max(1, seconds / 2)))),
                        0.995,
                        1);
        System.out.println("cell " + line);
        System.exit(cell.passed ? 0 : 1);
    }

    private static Profile profile(Sonde.Work<Exception> work) throws Exception {
        long self = Thread.currentThread().threadId();
        return Sonde.profile(SETTINGS, work).filter(sample -> sample.threadId() == self);
    }

    private String program(Sonde.Work<Exception> work) throws Exception {
        Profile profile = profile(work);
        return figure(profile.share("Cell.main"), 0.995, 1)
                + figure(Samples.share(profile, sample -> sample.accuracy() == Sample.Accuracy.BIASED), 0, 0.01);
    }

    private String figure(double share, double least, double most) {
        boolean good = share >= least && share <= most;
        passed &= good;
        return String.format(Locale.ROOT, "%6.2f%%%s | ", 100 * share, good ? "" : " FAILED");
    }
}
