package dev.sonde.suite;

import dev.sonde.label.Labels;
import dev.sonde.label.Opening;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Makes each test of a parallel run a task that nobody records. A test that profiles itself would otherwise take its
 * neighbours' CPU time for work of its own that has strayed.
 */
final class Neighbours {
    /** Recordings have the positive ones. */
    private static final AtomicLong IDS = new AtomicLong();

    private final Map<TestIdentifier, Opening> running = new ConcurrentHashMap<>();

    void start(TestIdentifier test) {
        running.put(test, Labels.openTask(IDS.decrementAndGet()));
    }

    void stop(TestIdentifier test) {
        Opening task = running.remove(test);
        if (task != null) {
            task.close();
        }
    }
}
