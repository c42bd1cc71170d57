package dev.sonde.portable;

import dev.sonde.openj9.OpenJ9;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import org.jspecify.annotations.Nullable;

/**
 * The safe ways to another thread's stack. {@link Thread#getStackTrace} is none while that thread runs: it crashes
 * HotSpot 22 to 25 if a class on the stack is unloaded before the frames are named.
 */
public final class PublicStacks {
    private static final ClassValue<Boolean> OVERRIDES_STATE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("getState").getDeclaringClass() != Thread.class;
            } catch (NoSuchMethodException | LinkageError e) {
                return true;
            }
        }
    };

    private PublicStacks() {}

    /** Runs none of the program's code. */
    public static Thread.State stateOf(Thread thread) {
        if (thread.isVirtual() || !OVERRIDES_STATE.get(thread.getClass())) {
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
        return OpenJ9.IS_RUNNING ? virtual.getStackTrace() : null;
    }

    /** Null for a virtual thread that is running, unless this VM can give that safely. */
    public static StackTraceElement @Nullable [] of(Thread thread, int depth) {
        if (thread.isVirtual()) {
            return OpenJ9.IS_RUNNING || thread.getState() != Thread.State.RUNNABLE ? thread.getStackTrace() : null;
        }
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId(), depth);
        return info == null ? new StackTraceElement[0] : info.getStackTrace();
    }
}
