package dev.sonde.source.portable;

import dev.sonde.vm.Vm;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import org.jspecify.annotations.Nullable;

/**
 * The safe ways to another thread's stack. {@link Thread#getStackTrace} is none while that thread runs: it crashes
 * HotSpot 22 to 25 if a class on the stack is unloaded before the frames are named.
 */
public final class SafeStackTraces {
    private SafeStackTraces() {}

    /** Runs none of the program's code. */
    public static Thread.State stateOf(Thread thread) {
        // Only a class of the JDK's is sure not to override it.
        if (thread.getClass().getClassLoader() == null) {
            return thread.getState();
        }
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
        if (info != null) {
            return info.getThreadState();
        }
        return thread.getThreadGroup() == null ? Thread.State.TERMINATED : Thread.State.NEW;
    }

    /** That of a virtual thread that was just seen running, or null unless this VM can give that safely. */
    static StackTraceElement @Nullable [] ofRunning(Thread virtual) {
        return Vm.running().hasSafeStackTraces() ? virtual.getStackTrace() : null;
    }

    /**
     * Whether a virtual thread waits without a carrier. One that is pinned says that it waits too, but is read as a running
     * one is. Only the text tells both at once: it ends in the state, or else in the carrier's name.
     */
    private static boolean waitsUnmounted(Thread virtual) {
        String text = virtual.toString();
        return text.endsWith("]/waiting") || text.endsWith("]/timed_waiting") || text.endsWith("]/blocked");
    }

    /**
     * Null for a virtual thread that has a carrier, unless this VM can give that safely. No public API keeps a thread from
     * being mounted between the test and the reading, but that takes microseconds, and the two are nanoseconds apart.
     */
    public static StackTraceElement @Nullable [] of(Thread thread, int depth) {
        if (thread.isVirtual()) {
            return Vm.running().hasSafeStackTraces() || waitsUnmounted(thread) ? thread.getStackTrace() : null;
        }
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId(), depth);
        return info == null ? new StackTraceElement[0] : info.getStackTrace();
    }
}
