package dev.sonde.portable;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import org.jspecify.annotations.Nullable;

/**
 * The safe ways to another thread's stack. {@link Thread#getStackTrace} is none while that thread runs: it crashes
 * HotSpot 22 to 25 if a class on the stack is unloaded before the frames are named.
 */
public final class PublicStacks {
    private static final boolean OPENJ9 = System.getProperty("java.vm.name", "").contains("OpenJ9");

    private PublicStacks() {}

    /** Null for a virtual thread that is running, unless this VM can give that safely. */
    public static StackTraceElement @Nullable [] of(Thread thread, int depth) {
        if (thread.isVirtual()) {
            return OPENJ9 || thread.getState() != Thread.State.RUNNABLE ? thread.getStackTrace() : null;
        }
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId(), depth);
        return info == null ? new StackTraceElement[0] : info.getStackTrace();
    }
}
