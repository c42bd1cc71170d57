package dev.sonde.vm;

/** The JDK's numbers for the states of threads. */
public final class ThreadStates {
    // JVMTI's bits.
    private static final int WAITING_INDEFINITELY = 0x10;
    private static final int WAITING_WITH_TIMEOUT = 0x20;
    private static final int BLOCKED_ON_MONITOR = 0x400;

    private static final int SUSPENDED = 1 << 8;

    private ThreadStates() {}

    /** From a platform thread's {@code threadStatus}. */
    public static Thread.State ofPlatform(int status) {
        if ((status & BLOCKED_ON_MONITOR) != 0) {
            return Thread.State.BLOCKED;
        }
        if ((status & WAITING_INDEFINITELY) != 0) {
            return Thread.State.WAITING;
        }
        return (status & WAITING_WITH_TIMEOUT) != 0 ? Thread.State.TIMED_WAITING : Thread.State.RUNNABLE;
    }

    /** Whether a virtual thread without a carrier has yet to enter the monitor that it gave up its carrier for. */
    public static boolean isQueuedAtMonitor(int state) {
        return state == 13 || state == 14;
    }

    /** From the {@code state} of a virtual thread without a carrier. A runnable one is waiting for a carrier. */
    public static Thread.State ofUnmounted(int state) {
        return switch (state & ~SUSPENDED) {
            case 4, 16 -> Thread.State.WAITING;
            case 7, 18 -> Thread.State.TIMED_WAITING;
            case 12, 13 -> Thread.State.BLOCKED;
            default -> Thread.State.RUNNABLE;
        };
    }
}
