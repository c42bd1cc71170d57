package dev.sonde.thread;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the program's threads. */
public final class PlatformThreads {
    /** The JDK's own, which wait all their lives and are no part of the program. */
    private static final Set<String> SERVICES = Set.of(
            "Reference Handler",
            "Finalizer",
            "Signal Dispatcher",
            "Notification Thread",
            "Common-Cleaner",
            "Attach Listener",
            "Attach API wait loop",
            "Attach API update file access time",
            "Finalizer thread",
            "DestroyJavaVM",
            "VirtualThread-unparker",
            "VirtualThread-unblocker");

    private PlatformThreads() {}

    public static boolean isIdleService(String name) {
        return SERVICES.contains(name);
    }

    public static boolean isFlightRecorders(String name) {
        return name.startsWith("JFR ");
    }

    public static boolean isCarrier(Thread thread) {
        return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
    }

    static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    public static Thread[] platform() {
        ThreadGroup root = rootGroup();
        Thread[] threads = new Thread[root.activeCount() + 16];
        return Arrays.copyOf(threads, root.enumerate(threads));
    }

    public static @Nullable Thread byId(long id) {
        for (Thread thread : platform()) {
            if (thread.threadId() == id) {
                return thread;
            }
        }
        return null;
    }
}
