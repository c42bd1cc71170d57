package workloads;

import dev.sonde.Recorder;
import dev.sonde.Sonde;
import java.util.Arrays;
import one.profiler.AsyncProfiler;

/** Times a profiler's Java API: its first start, and later starts and stops. Usage: Starts SONDE|ASYNC_PROFILER. */
public final class Starts {
    static AutoCloseable recorder;

    static void start(boolean sonde) throws Exception {
        if (sonde) {
            recorder = Sonde.start();
        } else {
            AsyncProfiler.getInstance().start("cpu", 10_000_000);
        }
    }

    static void stop(boolean sonde) {
        if (sonde) {
            ((Recorder) recorder).stop();
        } else {
            AsyncProfiler.getInstance().stop();
        }
    }

    static double medianMillis(boolean sonde, int turns, long pauseMillis) throws Exception {
        long[] nanos = new long[turns];
        for (int i = 0; i < turns; i++) {
            Thread.sleep(pauseMillis);
            long before = System.nanoTime();
            start(sonde);
            stop(sonde);
            nanos[i] = System.nanoTime() - before;
        }
        Arrays.sort(nanos);
        return nanos[turns / 2] / 1e6;
    }

    public static void main(String[] args) throws Exception {
        boolean sonde = args[0].equals("SONDE");
        long before = System.nanoTime();
        start(sonde);
        double first = (System.nanoTime() - before) / 1e6;
        stop(sonde);
        System.out.println("first_ms=" + first + " both_ms=" + (System.nanoTime() - before) / 1e6);
        if (args.length > 1) {
            Thread.sleep(1000);
            System.out.println("soon_ms=" + medianMillis(sonde, 101, 5) + " late_ms=" + medianMillis(sonde, 9, 1500));
        }
    }
}
