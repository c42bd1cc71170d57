package workloads;

import dev.sonde.Recorder;
import dev.sonde.Sonde;
import java.util.Arrays;
import one.profiler.AsyncProfiler;

/**
 * Virtual threads that do nothing but yield, on one carrier. Usage: Yields SECONDS SONDE|ASYNC_PROFILER. Prints the
 * nanoseconds of a yield before the profiler is loaded, while it records, and after it has stopped. Each is the
 * lowest tenth of many short rounds.
 */
public final class Yields {
    static double nanosPerYield(double seconds) throws InterruptedException {
        double[] rounds = new double[(int) (seconds * 40)];
        for (int round = 0; round < rounds.length; round++) {
            long start = System.nanoTime();
            Thread[] threads = new Thread[10];
            for (int i = 0; i < threads.length; i++) {
                threads[i] = Thread.startVirtualThread(() -> {
                    for (int k = 0; k < 10_000; k++) Thread.yield();
                });
            }
            for (Thread thread : threads) thread.join();
            rounds[round] = (System.nanoTime() - start) / 1e5;
        }
        Arrays.sort(rounds);
        return rounds[rounds.length / 10];
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
        double seconds = Double.parseDouble(args[0]), during;
        nanosPerYield(2);
        double before = nanosPerYield(seconds);
        if (args[1].equals("SONDE")) {
            try (Recorder recorder = Sonde.start()) {
                during = nanosPerYield(seconds);
            }
        } else {
            AsyncProfiler.getInstance().execute("start,event=cpu,interval=10ms");
            during = nanosPerYield(seconds);
            AsyncProfiler.getInstance().stop();
        }
        double after = nanosPerYield(seconds);
        System.out.println("before=" + before + " during=" + during + " after=" + after);
    }
}
