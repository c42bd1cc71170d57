package workloads;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Three phases whose CPU time is measured by the thread's own clock, so the right answer is known.
 * Usage: Split SECONDS. Prints each phase's true share.
 */
public final class Split {
    static volatile long sink;

    static long churn(long x, int rounds) {
        for (int i = 0; i < rounds; i++) {
            x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        }
        return x;
    }

    static void large() {
        sink = churn(sink, 1_800_000);
    }

    static void medium() {
        sink = churn(sink, 900_000);
    }

    static void small() {
        sink = churn(sink, 300_000);
    }

    public static void main(String[] args) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long budget = (long) (Double.parseDouble(args[0]) * 1e9);
        long large = 0, medium = 0, small = 0;
        while (large + medium + small < budget) {
            long t0 = clock.getCurrentThreadCpuTime();
            large();
            long t1 = clock.getCurrentThreadCpuTime();
            medium();
            long t2 = clock.getCurrentThreadCpuTime();
            small();
            long t3 = clock.getCurrentThreadCpuTime();
            large += t1 - t0;
            medium += t2 - t1;
            small += t3 - t2;
        }
        double total = (large + medium + small) / 100.0;
        System.out.printf(
                java.util.Locale.ROOT,
                "truth large=%.1f medium=%.1f small=%.1f%n",
                large / total,
                medium / total,
                small / total);
    }
}
