package workloads;

import java.util.Arrays;

/**
 * Allocates 64-byte objects under 30 frames as fast as it can, and prints the nanoseconds that a megabyte takes: the
 * lowest tenth of its rounds, since a noisy machine only ever adds. Usage: Garbage SECONDS.
 */
public final class Garbage {
    static final Object[] SINK = new Object[256];

    static void descend(int depth) {
        if (depth > 0) descend(depth - 1);
        else for (int i = 0; i < 64 << 14; i++) SINK[i & 255] = new long[6];
    }

    public static void main(String[] args) {
        long[] rounds = new long[100_000];
        int count = 0;
        for (long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9); System.nanoTime() < end; ) {
            long start = System.nanoTime();
            descend(30);
            rounds[count++] = (System.nanoTime() - start) / 64;
        }
        Arrays.sort(rounds, 0, count);
        System.out.println("megabyte_ns=" + rounds[count / 10]);
    }
}
