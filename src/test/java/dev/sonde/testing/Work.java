package dev.sonde.testing;

import dev.sonde.io.Windows;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;

/** Work that is measured in CPU time, so that a busy machine does not change how many samples a test gets. */
public final class Work {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** On Windows a thread's CPU clock moves every 15.6 ms, so it takes more work to get as many samples. */
    public static final boolean CLOCK_IS_COARSE = Windows.isRunning();

    public static volatile long sink;

    private Work() {}

    public static long cpuNanos() {
        return THREADS.getCurrentThreadCpuTime();
    }

    /** Computes for this much of the calling platform thread's CPU time. */
    public static void burn(long millis) {
        repeat(millis, Work::churn);
    }

    public static void repeat(long millis, Runnable step) {
        long end = cpuNanos() + Duration.ofMillis(millis).toNanos();
        while (cpuNanos() < end) {
            step.run();
        }
    }

    /** Some tens of microseconds of arithmetic. */
    public static void churn() {
        long x = sink;
        for (int i = 0; i < 30_000; i++) {
            x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        }
        sink = x;
    }

    public static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
