package workloads;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Virtual threads that wait deep in a call chain and compute after waking, when most of their
 * frames are still frozen on the heap. Usage: Requests SECONDS [THREADS].
 * Every sample in compute() or waitForReply() belongs under Requests.handle, and nearly all
 * wall-clock time of the virtual threads belongs to waitForReply().
 */
public final class Requests {
    static volatile long sink;

    static void compute() {
        long x = sink;
        for (int i = 0; i < 60_000; i++) x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        sink = x;
    }

    static void waitForReply() throws InterruptedException {
        Thread.sleep(20);
    }

    static void layer(int depth) throws InterruptedException {
        if (depth > 0) {
            layer(depth - 1);
            return;
        }
        for (int i = 0; i < 4; i++) {
            waitForReply();
            compute();
        }
    }

    static Void handle(long end) throws InterruptedException {
        while (System.nanoTime() < end) layer(40);
        return null;
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        int threads = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < threads; i++) pool.submit(() -> handle(end));
        }
    }
}
