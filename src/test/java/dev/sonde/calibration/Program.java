package dev.sonde.calibration;

import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The threads of a plan: its workers, those that hold the locks which they want, and some that only idle. */
final class Program {
    static final String PLATFORM_WORKER = "platform-worker";

    private static final long RUN_NANOS = 1_000_000_000;
    private static final long HOLD_NANOS = 4_000_000;

    private final List<Worker> workers = new ArrayList<>();

    Program(Plan plan) throws IOException {
        FileChannel file = FileChannel.open(
                Path.of("pages"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        for (int i = 0; i < plan.roles().size(); i++) {
            workers.add(new Worker(plan, i, file));
        }
        for (int i = 0; i < plan.idleThreads(); i++) {
            repeat(LockSupport::park);
        }
        repeat(Program::holdMonitor);
        repeat(Program::holdLock);
    }

    static void repeat(Runnable step) {
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                step.run();
            }
        });
    }

    private static void holdMonitor() {
        synchronized (Worker.MONITOR) {
            LockSupport.parkNanos(HOLD_NANOS);
        }
        LockSupport.parkNanos(HOLD_NANOS / 4);
    }

    private static void holdLock() {
        Worker.LOCK.lock();
        try {
            LockSupport.parkNanos(2 * HOLD_NANOS);
        } finally {
            Worker.LOCK.unlock();
        }
        LockSupport.parkNanos(HOLD_NANOS / 2);
    }

    void run() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Worker worker : workers) {
            worker.end = System.nanoTime() + RUN_NANOS;
            threads.add((worker.isVirtual()
                            ? Thread.ofVirtual()
                            : Thread.ofPlatform().name(PLATFORM_WORKER))
                    .start(worker));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    long truth(Metric metric, Phase phase) {
        return workers.stream().mapToLong(worker -> worker.truth(metric, phase)).sum();
    }

    /** The part of the workers' wall time that was in slow spans. */
    double shareOfSlowSpans() {
        return (double) workers.stream()
                        .mapToLong(worker -> worker.inSlowSpans.get())
                        .sum()
                / (double) workers.stream()
                        .mapToLong(worker -> worker.inSpans.get())
                        .sum();
    }

    /** The phases that measure this metric. */
    List<Phase> phases(Metric metric) {
        return List.of(Phase.values()).stream()
                .filter(phase -> truth(metric, phase) > 0)
                .toList();
    }

    long truth(Metric metric) {
        return phases(metric).stream().mapToLong(phase -> truth(metric, phase)).sum();
    }
}
