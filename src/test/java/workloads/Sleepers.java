package workloads;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Virtual threads that mostly sleep, 40 calls deep, and have parked before Sonde starts. Usage: Sleepers SECONDS
 * THREADS. Prints the wall profile's total against the truth, and the CPU of Sonde's threads after their first seconds.
 */
public final class Sleepers {
    static Void sleep(int depth, CountDownLatch started, long firstMillis) throws InterruptedException {
        if (depth > 0) return sleep(depth - 1, started, firstMillis);
        started.countDown();
        for (long millis = firstMillis; ; millis = 30_000) Thread.sleep(millis);
    }

    public static ExecutorService start(int threads) throws InterruptedException {
        ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor();
        CountDownLatch started = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            long firstMillis = 1 + i * 30_000L / threads;
            pool.submit(() -> sleep(40, started, firstMillis));
        }
        started.await();
        return pool;
    }

    static long sondeCpuNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sonde"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
    }

    public static void main(String[] args) throws InterruptedException {
        long millis = (long) (Double.parseDouble(args[0]) * 1000);
        int threads = Integer.parseInt(args[1]);
        start(threads);
        Recorder recorder = Sonde.start(Settings.wall());
        Thread.sleep(2_000);
        long before = sondeCpuNanos();
        Thread.sleep(millis);
        long used = sondeCpuNanos() - before;
        Profile profile = recorder.stop();
        System.out.println("total_error="
                + 100 * (profile.total() / (double) threads / profile.duration().toNanos() - 1) + " core="
                + used / 1e4 / millis + " first_ms=" + before / 1_000_000);
    }
}
