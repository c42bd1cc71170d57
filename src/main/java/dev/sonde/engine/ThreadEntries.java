package dev.sonde.engine;

import dev.sonde.store.Frame;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Tells whether a stack reaches its thread's beginning. {@code AsyncGetCallTrace} may stop early without saying so. */
final class ThreadEntries {
    private static final int MOST_THREADS = 4096;

    /** Only the JDK's own are entries, and they come beside a thread's one {@code run} or {@code main}. */
    private static final Set<String> FURTHER = Set.of(
            "jdk.internal.vm.Continuation.enter",
            "jdk.internal.vm.Continuation.enterSpecial",
            "java.lang.Thread.exit",
            "java.lang.Thread.dispatchUncaughtException");

    private final Map<Integer, String> bySystemId = new HashMap<>();

    /**
     * Many methods are called {@code run} or {@code main}, so a thread is held to the outermost that it has shown.
     *
     * @param frames innermost first
     */
    boolean isWhole(int systemId, Frame[] frames, int count) {
        Frame root = frames[count - 1];
        boolean named = root.methodName().equals("run") || root.methodName().equals("main");
        if (!named || root.className().contains("$$Lambda")) {
            return FURTHER.contains(root.name());
        }
        String known = bySystemId.get(systemId);
        boolean whole = known == null || root.name().equals("java.lang.Thread.run");
        for (int i = count - 1; i >= 0 && !whole; i--) {
            whole = frames[i].name().equals(known);
        }
        if (whole) {
            if (bySystemId.size() >= MOST_THREADS) {
                bySystemId.clear();
            }
            bySystemId.put(systemId, root.name());
        }
        return whole;
    }
}
