package workloads;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * Measures what one sample takes from the thread it interrupts. The thread reads the clock in a
 * tight loop at the bottom of a compiled call chain; every pause in the readings is an interruption.
 * Usage: Stolen SECONDS DEPTH, under a profiler at 1 ms or less, so that samples outnumber the
 * kernel's own ticks. Prints the median pause, their sum, and the CPU that all other threads used meanwhile.
 */
public final class Stolen {
    static final long MIN_PAUSE_NANOS = 1_000;
    static final long[] PAUSES = new long[1 << 20];
    static int pauses;

    static int first(int depth, long nanos) {
        return depth <= 1 ? watch(nanos) : second(depth - 1, nanos) + 1;
    }

    static int second(int depth, long nanos) {
        return depth <= 1 ? watch(nanos) : third(depth - 1, nanos) + 2;
    }

    static int third(int depth, long nanos) {
        return depth <= 1 ? watch(nanos) : first(depth - 1, nanos) + 3;
    }

    static int watch(long nanos) {
        long last = System.nanoTime();
        for (long end = last + nanos; last < end; ) {
            long now = System.nanoTime();
            if (now - last > MIN_PAUSE_NANOS && pauses < PAUSES.length) PAUSES[pauses++] = now - last;
            last = now;
        }
        return pauses;
    }

    static void run(double seconds, int depth, long nanosPerVisit) {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        while (System.nanoTime() < end) first(depth, nanosPerVisit);
    }

    static long otherThreadsCpuNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
                - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    public static void main(String[] args) {
        int depth = Integer.parseInt(args[1]);
        otherThreadsCpuNanos();
        run(1.5, depth, 2_000);
        pauses = 0;
        long before = otherThreadsCpuNanos();
        run(Double.parseDouble(args[0]), depth, 1_000_000);
        long others = otherThreadsCpuNanos() - before;
        // In a longer pause the thread had no processor, and whoever had it is counted, if it is of this process.
        long paused = Arrays.stream(PAUSES, 0, pauses)
                .filter(pause -> pause < 200_000)
                .sum();
        Arrays.sort(PAUSES, 0, pauses);
        System.out.println("median_ns=" + PAUSES[pauses / 2] + " pauses=" + pauses + " paused_ms=" + paused / 1_000_000
                + " others_cpu_ms=" + others / 1_000_000);
    }
}
