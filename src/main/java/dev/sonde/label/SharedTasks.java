package dev.sonde.label;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notes whether a task has been handed on from its own thread, to a new thread or with wrapped work. */
public final class SharedTasks {
    private static final Map<Long, Boolean> WATCHED = new ConcurrentHashMap<>();

    private SharedTasks() {}

    /** It holds while the {@link LabelRegistry} keeps history. */
    public static void watch(long task) {
        WATCHED.put(task, false);
    }

    public static void forget(long task) {
        WATCHED.remove(task);
    }

    public static boolean isShared(long task) {
        return WATCHED.getOrDefault(task, true);
    }

    static void note(List<LabelNode> handedOn) {
        for (LabelNode link : handedOn) {
            if (link.task() != 0) {
                WATCHED.replace(link.task(), true);
            }
        }
    }
}
