package workloads;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread computes beside 200 that wake ten times a second, and prints the nanoseconds of its median round. Usage:
 * Crowded SECONDS.
 */
public final class Crowded {
    static volatile long sink;

    public static void main(String[] args) {
        for (int i = 0; i < 200; i++) {
            Thread.ofPlatform().daemon().start(() -> {
                while (true) LockSupport.parkNanos(100_000_000);
            });
        }
        long[] rounds = new long[100_000];
        int count = 0;
        for (long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9); System.nanoTime() < end; ) {
            long start = System.nanoTime();
            long x = sink;
            for (int i = 0; i < 30_000_000; i++) x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
            sink = x;
            rounds[count++] = System.nanoTime() - start;
        }
        Arrays.sort(rounds, 0, count);
        System.out.println("round_ns=" + rounds[count / 2]);
    }
}
