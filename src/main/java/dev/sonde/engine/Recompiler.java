package dev.sonde.engine;

import dev.sonde.hotspot.Internals;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.Frame;
import dev.sonde.store.Stack;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Picks the methods whose code, compiled before Sonde started, is hot enough to be worth compiling again. It spaces
 * them out, since each runs slowly until the JIT is done with it.
 */
final class Recompiler {
    /** A method is hot when it takes this much CPU time within a {@link #WINDOW_NANOS}, in more than one sample. */
    private static final long HOT_NANOS = 15_000_000;

    private static final long WINDOW_NANOS = 1_000_000_000;
    private static final long SPACING_NANOS = 50_000_000;

    private final Internals internals;
    private final Map<Frame, Long> heat = new HashMap<>();
    private @Nullable RecompilerThread thread;
    private long windowEnd = System.nanoTime();
    private long nextTurn = System.nanoTime();
    private long asked;

    Recompiler(Internals internals) {
        this.internals = internals;
    }

    /** Takes note of a sample whose innermost compiled frame is old. */
    void sampled(Stack stack, long weight, long threadId) {
        Stack physical = stack;
        while (physical != null && physical.frame().kind() != Kind.COMPILED) {
            physical = physical.caller();
        }
        if (physical == null) {
            return;
        }
        long now = System.nanoTime();
        if (now - windowEnd > 0) {
            heat.clear();
            windowEnd = now + WINDOW_NANOS;
        }
        Frame method = physical.frame().at(Frame.NO_LINE, Kind.COMPILED);
        long before = heat.getOrDefault(method, 0L);
        heat.put(method, before + weight);
        if (before > 0 && before + weight >= HOT_NANOS && now - nextTurn >= 0 && (thread == null || !thread.isAlive())) {
            // Samples from before the discarding are still to come, and must not make it hot again.
            heat.put(method, Long.MIN_VALUE);
            nextTurn = now + SPACING_NANOS;
            thread = new RecompilerThread(internals, method, threadId);
            thread.start();
            asked++;
        }
    }

    /** How many methods the JIT has been asked to compile again. */
    long asked() {
        return asked;
    }
}
