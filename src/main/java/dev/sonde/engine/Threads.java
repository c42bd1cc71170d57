package dev.sonde.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the program's threads, and makes Sonde's own. */
final class Threads {
    static final String RECOMPILER = "sonde-recompiler";

    /** A thread of Sonde's, which holds on to nothing of the program's. */
    abstract static class Own extends Thread {
        Own(String name) {
            super(rootGroup(), null, name, 0, false);
            setDaemon(true);
            setContextClassLoader(null);
        }
    }

    private Threads() {}

    /** Some hosts interrupt, or wait for, all threads in the group that they gave the program. */
    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    static Thread[] platform() {
        ThreadGroup root = rootGroup();
        Thread[] threads = new Thread[root.activeCount() + 16];
        return Arrays.copyOf(threads, root.enumerate(threads));
    }

    static @Nullable Thread byId(long id) {
        for (Thread thread : platform()) {
            if (thread.threadId() == id) {
                return thread;
            }
        }
        return null;
    }
}
