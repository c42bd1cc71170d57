package dev.sonde.decode;

import dev.sonde.model.Frame;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Tells whether a stack reaches its thread's beginning. {@code AsyncGetCallTrace} may stop early without saying so. */
final class StackRootCheck {
    private static final int MAX_THREADS = 4096;

    private static final String ENTER = "jdk.internal.vm.Continuation.enter";
    private static final String ENTER_SPECIAL = "jdk.internal.vm.Continuation.enterSpecial";

    /** Only the JDK's own are entries, and they come beside a thread's one {@code run} or {@code main}. */
    private static final Set<String> FURTHER =
            Set.of(ENTER, ENTER_SPECIAL, "java.lang.Thread.exit", "java.lang.Thread.dispatchUncaughtException");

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
            if (bySystemId.size() >= MAX_THREADS) {
                bySystemId.clear();
            }
            bySystemId.put(systemId, root.name());
        }
        return whole;
    }

    /** How many frames are sure. The walk skips a virtual thread's frozen frames, and goes on with the carrier's. */
    static int beforeGap(Frame[] frames, int count) {
        for (int i = 1; i < count; i++) {
            if (frames[i].name().equals(ENTER_SPECIAL) && !frames[i - 1].name().equals(ENTER)) {
                return i;
            }
        }
        return count;
    }
}
