package workloads;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/**
 * Allocates objects of 64 bytes and of 4 MB, first apart and then in turns, and prints the thread's own count of the
 * bytes of each call site. Usage: Allocating GIGABYTES, which each of the four sites allocates.
 */
public final class Allocating {
    public static final String[] SITES = {"tiny", "huge", "tinyInTurns", "hugeInTurns"};

    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final int HUGE = 4 << 20;
    static volatile Object sink;

    static void small(long bytes) {
        for (long i = 0; i < bytes / 64; i++) sink = new long[6];
    }

    static void tiny(long bytes) {
        small(bytes);
    }

    static void huge(long bytes) {
        for (long i = 0; i < bytes / HUGE; i++) sink = new byte[HUGE];
    }

    static void tinyInTurns() {
        small(HUGE);
    }

    static void hugeInTurns() {
        sink = new byte[HUGE];
    }

    static long counted(Runnable work) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        work.run();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    public static long[] run(double gigabytes) {
        long bytes = (long) (gigabytes * (1 << 30));
        long[] counts = {counted(() -> tiny(bytes)), counted(() -> huge(bytes)), 0, 0};
        for (long i = 0; i < bytes / HUGE; i++) {
            counts[2] += counted(Allocating::tinyInTurns);
            counts[3] += counted(Allocating::hugeInTurns);
        }
        return counts;
    }

    public static void main(String[] args) {
        long[] counts = run(Double.parseDouble(args[0]));
        for (int i = 0; i < SITES.length; i++) System.out.println(SITES[i] + "=" + counts[i]);
    }
}
