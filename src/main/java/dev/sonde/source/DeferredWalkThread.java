package dev.sonde.source;

import dev.sonde.core.Core;
import dev.sonde.thread.ProfilerThread;
import java.util.concurrent.locks.LockSupport;

/** On OpenJ9, lends the core a thread on which to ask for the stacks that the handler could not walk. */
final class DeferredWalkThread extends ProfilerThread {
    private volatile boolean finished;

    private DeferredWalkThread() {
        super("retaker");
    }

    static DeferredWalkThread begin() {
        // Linking the call takes longer than a sample can wait.
        Core.wakeRetaker();
        DeferredWalkThread thread = new DeferredWalkThread();
        thread.start();
        return thread;
    }

    /** Returns when all samples are in the ring. The clocks must have stopped. */
    void finish() {
        finished = true;
        Core.wakeRetaker();
        awaitEnd();
    }

    @Override
    protected void work() {
        for (boolean drained = false; !drained; ) {
            try {
                boolean last = finished;
                Core.retake(!last);
                drained = last;
            } catch (AssertionError | VirtualMachineError e) {
                rethrowUnlessOutOfMemory(e);
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }
}
