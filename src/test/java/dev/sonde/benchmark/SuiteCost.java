package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Launch;
import dev.sonde.testing.Work;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;

/** What {@code -Dsonde.tests=cpu} adds to a run of short tests, from the JVM's start to its end. */
final class SuiteCost implements Figure {
    private static final int TESTS = 2000;
    private static final int ROUNDS = 3;

    /** Each is long enough to get a sample, and so a page. */
    static class Subject {
        @RepeatedTest(TESTS)
        void brief() {
            Work.burn(1);
        }
    }

    @Override
    public List<Row> measure(Lab lab) {
        double[] added = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            added[round] = (millis(lab, "cpu") - millis(lab, "")) / TESTS;
        }
        Arrays.sort(added);
        return List.of(
                Row.alone("Time that sonde.tests=cpu adds to a test", "%.2f ms", added[ROUNDS / 2], "under 2 ms"));
    }

    private static double millis(Lab lab, String settings) {
        Jvm jvm = lab.prepare(Jvm.of(Launch.class, Subject.class.getName(), "sonde.tests=" + settings));
        long start = System.nanoTime();
        jvm.run().succeeded();
        return (double) (System.nanoTime() - start) / 1e6;
    }
}
