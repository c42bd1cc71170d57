package dev.sonde.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the program's threads. */
final class Threads {
    private Threads() {}

    static ThreadGroup rootGroup() {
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
