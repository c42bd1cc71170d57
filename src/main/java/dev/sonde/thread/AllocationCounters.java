package dev.sonde.thread;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The JDK's counts of the bytes that platform threads have allocated. A virtual thread's go to its carrier. */
public final class AllocationCounters {
    private static final int PROBE_BYTES = 1024;
    private static final int MAX_HEADER_BYTES = 32;

    /** Null if this JDK has none, or they do not count to the byte. */
    public static final @Nullable AllocationCounters PROVEN = prove();

    @SuppressWarnings("unused") // the JIT must think that it is read
    private static volatile @Nullable Object probe;

    private final ThreadMXBean bean;
    private final Set<Thread> ended = Collections.newSetFromMap(new WeakHashMap<>());
    private long endedBytes;

    private AllocationCounters(ThreadMXBean bean) {
        this.bean = bean;
    }

    private static @Nullable AllocationCounters prove() {
        try {
            if (ManagementFactory.getThreadMXBean() instanceof ThreadMXBean bean) {
                var _ = bean.getCurrentThreadAllocatedBytes();
                // A virtual thread has no counter to try.
                boolean counts = Thread.currentThread().isVirtual() || countsAnArray(bean);
                return counts && bean.getTotalThreadAllocatedBytes() > 0 ? new AllocationCounters(bean) : null;
            }
        } catch (LinkageError | UnsupportedOperationException _) {
            // The module jdk.management is missing, or the VM does not count.
        }
        return null;
    }

    private static boolean countsAnArray(ThreadMXBean bean) {
        long before = bean.getCurrentThreadAllocatedBytes();
        probe = new byte[PROBE_BYTES];
        long header = bean.getCurrentThreadAllocatedBytes() - before - PROBE_BYTES;
        return header > 0 && header <= MAX_HEADER_BYTES;
    }

    /** Negative for a thread that is virtual or has ended. A thread that reads its own allocates nothing. */
    @SuppressWarnings("ReferenceEquality") // it is this very thread that matters
    public long of(Thread thread) {
        if (thread == Thread.currentThread()) {
            return bean.getCurrentThreadAllocatedBytes();
        }
        return bean.getThreadAllocatedBytes(thread.threadId());
    }

    /** Those of all threads, ended ones too, but for Sonde's and Flight Recorder's. */
    public synchronized long ofProgram() {
        long own = endedBytes;
        for (Thread thread : PlatformThreads.platform()) {
            boolean isOwn = thread instanceof ProfilerThread || PlatformThreads.isFlightRecorders(thread.getName());
            own += isOwn && !ended.contains(thread) ? Math.max(0, of(thread)) : 0;
        }
        return bean.getTotalThreadAllocatedBytes() - own;
    }

    /** A thread of Sonde's calls it last, since its count cannot be read once it has ended. */
    public static void settleOwnThread() {
        if (PROVEN != null) {
            PROVEN.settle(Thread.currentThread());
        }
    }

    private synchronized void settle(Thread own) {
        ended.add(own);
        endedBytes += of(own);
    }
}
