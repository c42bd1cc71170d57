package dev.sonde.engine;

import dev.sonde.core.Core;
import java.util.HashSet;
import java.util.Set;

/** A thread of Sonde's. It has no clock, its CPU time is counted apart, and it holds on to nothing of the program's. */
abstract class OwnThread extends Thread {
    static final String PREFIX = "sonde-";

    /** The system ids of those that are at work. Also the lock for {@link #endedCpuTime}. */
    private static final Set<Integer> WORKING = new HashSet<>();

    private static long endedCpuTime;

    private int systemId;

    OwnThread(String job) {
        // Some hosts interrupt, or wait for, all threads in the group that they gave the program.
        super(Threads.rootGroup(), null, PREFIX.concat(job), 0, false);
        setDaemon(true);
        setContextClassLoader(null);
    }

    abstract void work();

    @Override
    public void run() {
        int id = Core.systemId();
        systemId = id;
        synchronized (WORKING) {
            WORKING.add(id);
        }
        Core.exempt(true);
        try {
            work();
        } catch (OutOfMemoryError e) {
            // The program's own handler of uncaught errors must not hear of it.
        } finally {
            Core.exempt(false);
            synchronized (WORKING) {
                WORKING.remove(id);
                endedCpuTime += Core.threadCpuTime(id);
            }
        }
    }

    /** The nanoseconds that this one has used. Only it may ask. */
    long ownCpuTime() {
        return Core.threadCpuTime(systemId);
    }

    /** The nanoseconds that all of them have used. */
    static long cpuTime() {
        synchronized (WORKING) {
            long sum = endedCpuTime;
            for (int id : WORKING) {
                sum += Core.threadCpuTime(id);
            }
            return sum;
        }
    }
}
