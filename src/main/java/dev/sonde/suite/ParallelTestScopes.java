package dev.sonde.suite;

import dev.sonde.label.Labels;
import dev.sonde.label.OpenScope;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Makes each test of a parallel run a task that nobody records. A test that profiles itself would otherwise take its
 * neighbours' CPU time for work of its own that has strayed.
 */
final class ParallelTestScopes {
    /** Recordings count up from 1, and spans have the negative ones. */
    private static final AtomicLong IDS = new AtomicLong(Long.MAX_VALUE);

    private final Map<TestIdentifier, OpenScope> running = new ConcurrentHashMap<>();

    void start(TestIdentifier test) {
        running.put(test, Labels.openTask(IDS.decrementAndGet()));
    }

    void stop(TestIdentifier test) {
        OpenScope task = running.remove(test);
        if (task != null) {
            task.close();
        }
    }
}
