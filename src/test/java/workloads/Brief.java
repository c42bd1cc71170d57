package workloads;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Half the work is on threads that live for 2 ms, and half on one that lasts. Usage: Brief SECONDS. Prints the true
 * share of brief() in the time of brief() and lasting().
 */
public final class Brief {
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    static volatile long sink, briefNanos;

    static long spin() {
        long start = CLOCK.getCurrentThreadCpuTime(), used = 0;
        for (; used < 2_000_000; used = CLOCK.getCurrentThreadCpuTime() - start) sink = Split.churn(sink, 20_000);
        return used;
    }

    static void brief() {
        briefNanos += spin();
    }

    static long lasting() {
        return spin();
    }

    public static double run(double seconds) throws InterruptedException {
        long lasting = 0;
        briefNanos = 0;
        while (lasting + briefNanos < seconds * 1e9) {
            Thread thread = Thread.ofPlatform().start(Brief::brief);
            lasting += lasting();
            thread.join();
        }
        return (double) briefNanos / (briefNanos + lasting);
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println("truth brief=" + 100 * run(Double.parseDouble(args[0])));
    }
}
