package dev.sonde.engine;

import dev.sonde.core.Core;
import java.util.concurrent.CompletableFuture;

/** On OpenJ9, lends the core a thread on which to ask for the stacks that the handler could not walk. */
final class RetakingThread extends OwnThread {
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private volatile boolean finished;

    private RetakingThread() {
        super("retaker");
    }

    static RetakingThread begin() {
        // Linking the call takes longer than a sample can wait.
        Core.wakeRetaker();
        RetakingThread thread = new RetakingThread();
        thread.start();
        return thread;
    }

    /** Returns when all samples are in the ring. The clocks must have stopped. */
    void finish() {
        finished = true;
        Core.wakeRetaker();
        stopped.join();
    }

    @Override
    void work() {
        try {
            while (!finished) {
                Core.retake(true);
            }
            Core.retake(false);
        } finally {
            stopped.complete(true);
        }
    }
}
