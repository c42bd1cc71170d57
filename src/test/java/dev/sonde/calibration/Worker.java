package dev.sonde.calibration;

import com.sun.management.ThreadMXBean;
import dev.sonde.Sonde;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** One thread of a generated program. It goes through its phases in turn, and measures each. */
final class Worker implements Runnable {
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final long SLOW_NANOS = 7_500_000;
    static final long FILE_BYTES = 8 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int ARRAY_HEADER = 16;
    private static final int SMALL_BYTES = 112;
    private static final int LARGE_BYTES = 1 << 20;
    private static final int NANOS_PER_BYTE = 8;
    private static final int PAGE = 4096;

    public static volatile Object sink = MONITOR;
    public static volatile long sum;

    private final Map<Metric, Map<Phase, AtomicLong>> truth = new EnumMap<>(Metric.class);

    final AtomicLong inSpans = new AtomicLong();
    final AtomicLong inSlowSpans = new AtomicLong();

    private final Plan.Role role;
    private final boolean isPeriodic;
    private final SplittableRandom random;
    private final FileChannel file;
    private final Object[] kept = new Object[40_000];
    private int keptCount;
    private long keptBytes;
    private long allocatedBytes;
    volatile long end;

    Worker(Plan plan, int index, FileChannel file) {
        this.file = file;
        for (Metric metric : Calibration.METRICS) {
            truth.put(metric, new EnumMap<>(Phase.class));
            for (Phase phase : Phase.values()) {
                truth.get(metric).put(phase, new AtomicLong());
            }
        }
        role = plan.roles().get(index);
        isPeriodic = plan.isPeriodic();
        random = new SplittableRandom(plan.seed() + index);
    }

    boolean isVirtual() {
        return role.isVirtual();
    }

    @Override
    public void run() {
        long due = System.nanoTime();
        for (int i = 0; System.nanoTime() < end; i++) {
            Plan.Step step = role.steps().get(i % role.steps().size());
            long nanos = isPeriodic ? step.nanos() : (long) (2 * random.nextDouble() * (double) step.nanos());
            // A periodic program keeps to its timetable, unless it has fallen far behind.
            due = isPeriodic && System.nanoTime() - due < nanos / 2 ? due + nanos : System.nanoTime() + nanos;
            long start = System.nanoTime();
            long wall;
            try (var _ = Sonde.span(step.phase().name())) {
                measure(step.phase(), nanos, due);
                wall = System.nanoTime() - start;
            }
            inSlowSpans.addAndGet(wall > SLOW_NANOS ? wall : 0);
            inSpans.addAndGet(wall);
        }
        sink = MONITOR;
    }

    private void measure(Phase phase, long nanos, long due) {
        long kept = keptBytes;
        long bytes = bytesSoFar();
        long cpu = THREADS.getCurrentThreadCpuTime();
        long start = System.nanoTime();
        switch (phase) {
            case COMPUTE -> compute(due);
            case SLEEP -> sleep(due);
            case MONITOR -> monitor();
            case LOCK -> lock();
            case SMALL -> small(nanos / NANOS_PER_BYTE);
            case LARGE -> large(nanos / NANOS_PER_BYTE);
            case FAULT -> fault(due);
            case COLLECT -> collect();
            case BLOCKS -> blocks(nanos * 2);
            case BUFFERS -> buffers(nanos);
        }
        long wall = System.nanoTime() - start;
        add(Metric.CPU, phase, isVirtual() ? 0 : THREADS.getCurrentThreadCpuTime() - cpu);
        add(Metric.WALL, phase, wall);
        add(Metric.LOCK, phase, phase == Phase.MONITOR || phase == Phase.LOCK ? wall : 0);
        add(Metric.ALLOC, phase, phase == Phase.SMALL || phase == Phase.LARGE ? bytesSoFar() - bytes : 0);
        add(Metric.LIVE, phase, keptBytes - kept);
    }

    /** The JDK has no counter for a virtual thread. */
    private long bytesSoFar() {
        return isVirtual() ? allocatedBytes : THREADS.getCurrentThreadAllocatedBytes();
    }

    private void add(Metric metric, Phase phase, long amount) {
        truth.get(metric).get(phase).addAndGet(amount);
    }

    long truth(Metric metric, Phase phase) {
        return truth.get(metric).get(phase).get();
    }

    private static void compute(long due) {
        long x = sum;
        while (System.nanoTime() < due) {
            for (int i = 0; i < 2000; i++) {
                x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
            }
        }
        sum = x;
    }

    private static void sleep(long due) {
        LockSupport.parkNanos(due - System.nanoTime());
    }

    private static void monitor() {
        synchronized (MONITOR) {
            sum = 0;
        }
    }

    private static void lock() {
        LOCK.lock();
        try {
            sum = 0;
        } finally {
            LOCK.unlock();
        }
    }

    private void small(long bytes) {
        for (long done = 0; done < bytes; done += SMALL_BYTES + ARRAY_HEADER) {
            keepSome(new byte[SMALL_BYTES], 16);
        }
    }

    private void large(long bytes) {
        for (long done = 0; done < bytes; done += LARGE_BYTES) {
            keepSome(new byte[LARGE_BYTES], 32);
        }
    }

    private void keepSome(byte[] array, int oneIn) {
        sink = array;
        allocatedBytes += array.length + ARRAY_HEADER;
        if (random.nextInt(oneIn) == 0 && keptCount < kept.length && keptBytes < 16 << 20) {
            kept[keptCount++] = array;
            keptBytes += array.length + ARRAY_HEADER;
        }
    }

    private void blocks(long bytes) {
        for (long done = 0; done < bytes; done += 1000) {
            takeNative(Phase.BLOCKS, 1000);
        }
    }

    private void buffers(long bytes) {
        for (long done = 0; done < bytes; done += 100_000) {
            takeNative(Phase.BUFFERS, 100_000);
        }
    }

    private void takeNative(Phase phase, long bytes) {
        boolean leaks = random.nextInt(8) == 0;
        try (Arena arena = Arena.ofConfined()) {
            (leaks ? Arena.global() : arena).allocate(bytes);
        }
        add(Metric.NATIVEMEM, phase, bytes);
        add(Metric.NATIVELIVE, phase, leaks ? bytes : 0);
    }

    private void fault(long due) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pages = file.map(FileChannel.MapMode.PRIVATE, 0, FILE_BYTES, arena);
            for (long at = 0; at < FILE_BYTES && System.nanoTime() < due; at += PAGE) {
                pages.set(ValueLayout.JAVA_BYTE, at, (byte) 1);
                add(Metric.PAGE_FAULTS, Phase.FAULT, 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void collect() {
        System.gc();
    }
}
