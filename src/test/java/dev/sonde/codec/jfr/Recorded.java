package dev.sonde.codec.jfr;

import dev.sonde.testing.Work;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/** Computes, allocates, keeps objects, waits for two kinds of lock and for a latch. */
final class Recorded {
    private static final List<byte[]> KEPT = new ArrayList<>();
    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();

    private Recorded() {}

    /** With a file's name, it records itself there with the JDK's recorder. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            work();
            return;
        }
        try (Recording recording = new Recording()) {
            for (String type : List.of("ActiveSetting", "JavaMonitorEnter", "ThreadPark", "OldObjectSample")) {
                recording.enable("jdk." + type).withStackTrace();
            }
            recording.enable("jdk.ObjectAllocationSample").withStackTrace().with("throttle", "1000/s");
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(5));
            recording.enable("jdk.NativeMethodSample").withPeriod(Duration.ofMillis(5));
            recording.start();
            work();
            try (Recording second = new Recording()) {
                second.start(); // begins another chunk
                deep(100);
            }
            // The JDK lists only the objects that outlived a collection in which another of its samples died.
            Random random = new Random(1);
            KEPT.removeIf(_ -> random.nextBoolean());
            System.gc();
            recording.stop();
            recording.dump(Path.of(arguments[0]));
        }
    }

    private static void work() throws InterruptedException {
        Thread waiter;
        synchronized (MONITOR) {
            LOCK.lock();
            waiter = Thread.ofPlatform().name("waiter").start(Recorded::takeBoth);
            leaveWaiting(waiter, Thread.State.BLOCKED);
        }
        try {
            leaveWaiting(waiter, Thread.State.WAITING);
        } finally {
            LOCK.unlock();
        }
        waiter.join();
        if (new CountDownLatch(1).await(30, TimeUnit.MILLISECONDS)) {
            throw new AssertionError();
        }
        Thread.ofVirtual().name("keeper").start(Recorded::keep).join();
        keep();
        compute();
    }

    private static void leaveWaiting(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) {
            Thread.sleep(1);
        }
        Thread.sleep(60);
    }

    @SuppressWarnings("LockNotBeforeTry") // nothing stands between
    private static void takeBoth() {
        synchronized (MONITOR) {
            LOCK.lock();
            LOCK.unlock();
        }
    }

    private static void keep() {
        for (int i = 0; i < 400; i++) {
            KEPT.add(new byte[50_000]);
        }
        Work.sink = KEPT.size();
    }

    private static void deep(int depth) {
        if (depth > 0) {
            deep(depth - 1);
        } else {
            compute();
        }
    }

    private static void compute() {
        Work.burn(200);
    }
}
