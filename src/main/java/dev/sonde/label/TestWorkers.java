package dev.sonde.label;

/**
 * JUnit's pool makes a worker on the thread of a test that blocks. That worker goes on to run other tests, so it must
 * inherit nothing from this one.
 */
final class TestWorkers {
    /** Enough to get from a thread-local's inheritance to the constructor of the thread's own class. */
    private static final int FRAMES = 16;

    private TestWorkers() {}

    /** Whether the calling thread is one of JUnit's workers, and is in the constructor of another. */
    static boolean isOneBeingMade() {
        String type = Thread.currentThread().getClass().getName();
        return type.startsWith("org.junit.platform.")
                && StackWalker.getInstance()
                        .walk(frames -> frames.limit(FRAMES)
                                .anyMatch(frame -> frame.getClassName().equals(type)
                                        && frame.getMethodName().equals("<init>")));
    }
}
