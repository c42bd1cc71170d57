package dev.sonde.thread;

import dev.sonde.core.Core;
import dev.sonde.core.Promise;
import dev.sonde.model.Origin;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A thread of Sonde's. It has no clock, its CPU time is counted apart, and it holds on to nothing of the program's. */
public abstract class ProfilerThread extends Thread implements Thread.UncaughtExceptionHandler {
    /** How long to wait for room when the heap is full. */
    public static final long PAUSE_NANOS = 10_000_000;

    private static final String PREFIX = "sonde-";

    /** The ids of the latest, kept after their end, since their last samples are read later. */
    private static final long[] IDS = new long[256];

    /** Those that are at work, however many were made after them. Under the lock of {@link #IDS}. */
    private static final Set<Long> LIVING = new HashSet<>();

    private static int made;

    /** The system ids of those that are at work. Also the lock for {@link #endedCpuTime}. */
    private static final Set<Integer> WORKING = new HashSet<>();

    private static long endedCpuTime;

    private final Promise<Boolean> done = new Promise<>();
    private int systemId;

    public ProfilerThread(String job) {
        // Some hosts interrupt, or wait for, all threads in the group that they gave the program.
        super(PlatformThreads.rootGroup(), null, PREFIX.concat(job), 0, false);
        setDaemon(true);
        setContextClassLoader(null);
        setUncaughtExceptionHandler(this);
        note(this);
    }

    public static void note(Thread own) {
        synchronized (IDS) {
            IDS[made++ & (IDS.length - 1)] = own.threadId();
        }
    }

    /** The name does not decide it, since the program may use the same; but some samples have nothing else. */
    public static boolean owns(Origin origin) {
        if (!origin.threadName().startsWith(PREFIX)) {
            return false;
        }
        synchronized (IDS) {
            for (long id : IDS) {
                if (id == origin.threadId()) {
                    return true;
                }
            }
            return origin.threadId() < 0 || LIVING.contains(origin.threadId());
        }
    }

    protected abstract void work();

    /** The heap or the stack may run out at any step. Neither may keep the work from being done, or reach the program. */
    @Override
    public void run() {
        boolean clocked = Core.isLoaded();
        register(clocked, true);
        try {
            work();
        } catch (AssertionError | VirtualMachineError e) {
            rethrowUnlessOutOfMemory(e);
        } finally {
            done.give(true);
            register(clocked, false);
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable cause) {
        if (!isUndeployed()) {
            PlatformThreads.rootGroup().uncaughtException(thread, cause);
        }
    }

    /**
     * Whether Sonde's class loader has been closed. A container does that as soon as the last recorder is, while these
     * threads may still need a class. Their work is then of use to nobody.
     */
    protected static boolean isUndeployed() {
        try {
            return ProfilerThread.class.getResource("ProfilerThread.class") == null;
        } catch (IllegalStateException closed) {
            return true;
        } catch (VirtualMachineError outOfMemory) {
            return false;
        }
    }

    /** Waits until {@link #work} has returned. */
    public final void awaitEnd() {
        done.await();
    }

    public static void rethrowUnlessOutOfMemory(Error error) {
        if (!(Promise.unwrapped(error) instanceof VirtualMachineError)) {
            throw error;
        }
    }

    private void register(boolean clocked, boolean beginning) {
        while (true) {
            try {
                synchronized (IDS) {
                    var _ = beginning ? LIVING.add(threadId()) : LIVING.remove(threadId());
                }
                if (clocked && beginning) {
                    giveUpClock();
                } else if (clocked) {
                    settleCpuTime();
                }
                return;
            } catch (AssertionError | VirtualMachineError e) {
                rethrowUnlessOutOfMemory(e);
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private void giveUpClock() {
        systemId = Core.systemId();
        synchronized (WORKING) {
            WORKING.add(systemId);
        }
        Core.exempt(true);
    }

    private void settleCpuTime() {
        Core.exempt(false);
        synchronized (WORKING) {
            WORKING.remove(systemId);
            endedCpuTime += Core.threadCpuTime(systemId);
        }
    }

    /** The nanoseconds that this one has used. Only it may ask. */
    long ownCpuTime() {
        return Core.threadCpuTime(systemId);
    }

    /** The nanoseconds that all of them have used. */
    public static long cpuTime() {
        synchronized (WORKING) {
            long sum = endedCpuTime;
            for (int id : WORKING) {
                sum += Core.threadCpuTime(id);
            }
            return sum;
        }
    }
}
