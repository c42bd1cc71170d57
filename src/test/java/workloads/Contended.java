package workloads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads of both kinds wait for monitors and locks, in waits from a tenth of a millisecond to several, and time their
 * own waits. Others wait idly. Usage: Contended SECONDS, with -Djdk.virtualThreadScheduler.parallelism=8.
 */
public final class Contended {
    public static final String[] SITES = {"platformMonitor", "platformLock", "virtualMonitor", "virtualLock"};

    public static final class Gate {}

    static final AtomicLongArray WAITED = new AtomicLongArray(SITES.length);

    static void hold(int site, long asked, long micros) {
        WAITED.addAndGet(site, System.nanoTime() - asked);
        LockSupport.parkNanos(micros * 1000);
    }

    static void monitor(Gate gate, int site, long micros) {
        long asked = System.nanoTime();
        synchronized (gate) {
            hold(site, asked, micros);
        }
    }

    static void lock(ReentrantLock lock, int site, long micros) {
        long asked = System.nanoTime();
        lock.lock();
        try {
            hold(site, asked, micros);
        } finally {
            lock.unlock();
        }
    }

    static void platformMonitor(Gate gate) {
        monitor(gate, 0, 100);
    }

    static void platformLock(ReentrantLock lock) {
        lock(lock, 1, 5000);
    }

    static void virtualMonitor(Gate gate) {
        monitor(gate, 2, 3000);
    }

    static void virtualLock(ReentrantLock lock) {
        lock(lock, 3, 300);
    }

    static void idle() {
        Object bell = new Object();
        try {
            synchronized (bell) {
                bell.wait(5);
            }
            new LinkedBlockingQueue<>().poll(5, java.util.concurrent.TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static long[] run(double seconds) throws InterruptedException {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        Gate first = new Gate();
        Gate second = new Gate();
        ReentrantLock fair = new ReentrantLock(true);
        ReentrantLock unfair = new ReentrantLock();
        List<Thread> threads = new ArrayList<>();
        start(threads, Thread.ofPlatform(), 2, end, () -> platformMonitor(first));
        start(threads, Thread.ofPlatform(), 3, end, () -> platformLock(fair));
        start(threads, Thread.ofVirtual(), 2, end, () -> virtualMonitor(second));
        start(threads, Thread.ofVirtual(), 4, end, () -> virtualLock(unfair));
        start(threads, Thread.ofPlatform(), 1, end, Contended::idle);
        start(threads, Thread.ofVirtual(), 1, end, Contended::idle);
        for (Thread thread : threads) thread.join();
        long[] waited = new long[SITES.length];
        for (int i = 0; i < waited.length; i++) waited[i] = WAITED.getAndSet(i, 0);
        return waited;
    }

    static void start(List<Thread> threads, Thread.Builder builder, int count, long end, Runnable step) {
        for (int i = 0; i < count; i++) {
            threads.add(builder.start(() -> {
                while (System.nanoTime() < end) {
                    step.run();
                    LockSupport.parkNanos(50_000);
                }
            }));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long[] waited = run(Double.parseDouble(args[0]));
        for (int i = 0; i < SITES.length; i++) System.out.println(SITES[i] + "=" + waited[i]);
    }
}
