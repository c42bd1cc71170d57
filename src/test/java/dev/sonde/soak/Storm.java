package dev.sonde.soak;

import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs in each JVM of the soak. Usage: Storm SECONDS LIBRARY. It storms twice, and compares what is left after each;
 * then it storms a third time, and exits in the middle.
 */
public final class Storm {
    private interface Step {
        void take(int turn) throws Throwable;
    }

    private static final long MILLISECOND = 1_000_000;

    private static final String INTERVAL = System.getProperty("interval", "100us");

    private final AtomicLong samples = new AtomicLong();
    private final AtomicLong cycles = new AtomicLong();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<Settings> standing = granted(
            "cpu:" + INTERVAL,
            "wall:" + INTERVAL,
            "lock:" + INTERVAL,
            "alloc:16k",
            "live:64k",
            "nativemem:16k",
            "nativelive:64k",
            "page-faults:50");
    private final List<Settings> floods = granted("alloc:1", "live:1", "nativelive:1");
    private final List<Settings> brief =
            granted("cpu:100us", "cpu:1ms,scope=task", "wall:100us,depth=8", "lock", "alloc,scope=task");

    /** A permit for each step with virtual threads. A ReadWriteLock would lose count on a full heap. */
    private final Semaphore room = new Semaphore(2, true);

    private final Path library;
    private volatile boolean storming;

    private Storm(Path library) {
        this.library = library;
    }

    /** OpenJ9 samples no allocations without an agent, and a machine may forbid perf. */
    private static List<Settings> granted(String... texts) {
        boolean openJ9 = System.getProperty("java.vm.name").contains("OpenJ9");
        return List.of(texts).stream()
                .filter(text -> !openJ9 || !text.matches("(alloc|live|native).*"))
                .map(Settings::parse)
                .filter(settings -> !settings.toString().startsWith("page-faults") || starts(settings))
                .toList();
    }

    private static boolean starts(Settings settings) {
        try (var _ = Sonde.start(settings)) {
            return true;
        } catch (UnsupportedOperationException _) {
            return false;
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        long half = Math.round(Double.parseDouble(arguments[0]) * 500) * MILLISECOND;
        Storm storm = new Storm(Path.of(arguments[1]));
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            if (thread.getName().startsWith("sonde-")) {
                storm.failure.compareAndSet(null, thrown);
            } else if (thread.getName().equals("main")) {
                thrown.printStackTrace();
            }
        });
        Footprint first = storm.rage(half);
        Footprint second = storm.rage(half);
        List<String> faults = second.faultsSince(first);
        if (storm.failure.get() != null) {
            storm.failure.get().printStackTrace();
            faults.add(storm.failure.get().toString());
        }
        System.out.println("storm samples=" + storm.samples + " cycles=" + storm.cycles + ", " + second.since(first)
                + (faults.isEmpty() ? "" : " FAILED: " + faults));
        storm.begin();
        LockSupport.parkNanos(300 * MILLISECOND);
        System.exit(faults.isEmpty() ? 0 : 1);
    }

    private Footprint rage(long nanos) throws IOException, InterruptedException {
        long end = System.nanoTime() + nanos;
        begin();
        // A class that fails to initialise on a full heap is lost for good, to any program. So each step comes first.
        LockSupport.parkNanos(Math.min(nanos * 3 / 4, 15_000 * MILLISECOND));
        do {
            if (!isLeftOut("heap")) {
                exhaustHeap();
            }
            LockSupport.parkNanos(Math.min(end - System.nanoTime(), 3000 * MILLISECOND));
        } while (end - System.nanoTime() > 0);
        storming = false;
        for (Thread thread : threads) {
            if (!thread.join(Duration.ofSeconds(40))) {
                reportHang();
            }
        }
        threads.clear();
        return Footprint.atRest();
    }

    /** Two dumps show whether a thread is stuck or slow. Only jcmd's has the frames of mounted virtual threads. */
    private static void reportHang() throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        for (int i = 0; i < 2; i++) {
            new ProcessBuilder(jcmd, Long.toString(ProcessHandle.current().pid()), "Thread.print")
                    .inheritIO()
                    .start()
                    .waitFor(5, TimeUnit.SECONDS);
        }
        Runtime.getRuntime().halt(2);
    }

    /** The JDK may lose a virtual thread for good if the heap is full while it is scheduled. */
    private Step withRoom(Step step) {
        return turn -> {
            room.acquire();
            try {
                step.take(turn);
            } finally {
                room.release();
            }
        };
    }

    private void exhaustHeap() throws IOException, InterruptedException {
        if (!room.tryAcquire(2, 40, TimeUnit.SECONDS)) {
            reportHang();
        }
        try {
            Stresses.exhaustHeap();
        } catch (OutOfMemoryError _) {
            // Even sleeping may need memory.
        } finally {
            room.release(2);
        }
    }

    private void begin() {
        storming = true;
        repeat("classes", 5, Stresses::loadAndUnload);
        repeat("redefine", 10, Stresses::redefine);
        repeat("deoptimise", 5, Stresses::deoptimise);
        repeat("overflow", 50, withRoom(Stresses::overflow));
        repeat("threads", 5, withRoom(Stresses::comeAndGo));
        repeat("libraries", 20, _ -> Stresses.call(library, "spin"));
        repeat("forks", 500, _ -> Stresses.call(library, "spawn"));
        for (Settings settings : standing) {
            repeat(settings.toString(), 0, _ -> record(settings, 1000 * MILLISECOND));
        }
        if (!floods.isEmpty()) {
            repeat("floods", 3000, turn -> record(floods.get(turn % floods.size()), 20 * MILLISECOND));
        }
        for (int i = 0; i < 8; i++) {
            repeat("recorders", 0, turn -> record(brief.get(turn % brief.size()), 0));
        }
    }

    private void record(Settings settings, long nanos) {
        Recorder recorder = Sonde.start(settings);
        try {
            Work.churn();
            LockSupport.parkNanos(nanos);
            samples.addAndGet(nanos == 0 ? 0 : recorder.stop().trust().samples());
        } finally {
            close(recorder);
        }
        cycles.incrementAndGet();
    }

    /** Like any call, it may find the heap full. */
    private static void close(Recorder recorder) {
        for (boolean closed = false; !closed; ) {
            try {
                recorder.close();
                closed = true;
            } catch (OutOfMemoryError _) {
                LockSupport.parkNanos(MILLISECOND);
            }
        }
    }

    private void repeat(String name, long pauseMillis, Step step) {
        if (isLeftOut(name)) {
            return;
        }
        threads.add(Thread.ofPlatform().name(name).daemon().start(() -> {
            for (int turn = 0; storming; turn++) {
                try {
                    step.take(turn);
                } catch (Throwable e) {
                    note(e);
                }
                for (long left = pauseMillis; left > 0 && storming; left -= 100) {
                    LockSupport.parkNanos(Math.min(left, 100) * MILLISECOND);
                }
            }
        }));
    }

    private static boolean isLeftOut(String name) {
        return name.matches(System.getProperty("without", ""));
    }

    private void note(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return;
            }
        }
        failure.compareAndSet(null, thrown);
    }
}
