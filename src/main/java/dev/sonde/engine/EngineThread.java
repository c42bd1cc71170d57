package dev.sonde.engine;

import dev.sonde.core.Core;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns the {@link Sampler}. Other threads hand it their requests and wait, so the engine needs no
 * locks, and none of its work lands in the program's profile. It ends soon after the last recording.
 */
final class EngineThread extends OwnThread implements Consumer<Object> {
    /** Long enough that one short profile after another does not set up the ring each time. */
    private static final long LINGER_NANOS = 500_000_000;

    private static final long PAUSE_NANOS = 10_000_000;

    private record Job<T>(Function<Sampler, T> work, CompletableFuture<T> result) {
        void run(Sampler sampler) {
            try {
                result.complete(work.apply(sampler));
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        }
    }

    /** Also the lock for {@link #current}. */
    private static final Queue<Job<?>> JOBS = new ArrayDeque<>();

    private static @Nullable EngineThread current;

    private volatile boolean attached;
    private Lookup fullAccess = MethodHandles.publicLookup();

    private EngineThread() {
        super("engine");
    }

    /** Runs the work on the engine's thread, and waits for it whether or not the caller is interrupted. */
    static <T> T call(Function<Sampler, T> work) {
        Job<T> job = new Job<>(work, new CompletableFuture<>());
        synchronized (JOBS) {
            if (current == null) {
                EngineThread thread = new EngineThread();
                thread.start();
                current = thread;
            }
            JOBS.add(job);
            if (current.attached) {
                Core.wake();
            }
        }
        try {
            return job.result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The core calls this while it attaches. */
    @Override
    public void accept(Object lookup) {
        fullAccess = (Lookup) lookup;
    }

    @Override
    public void run() {
        try {
            Core.attach();
        } catch (RuntimeException | Error e) {
            refuseAll(e);
            return;
        }
        attached = true;
        super.run();
    }

    @Override
    void work() {
        Sampler sampler;
        try {
            sampler = new Sampler(fullAccess);
        } catch (RuntimeException | Error e) {
            refuseAll(e);
            return;
        }
        for (long lastBusy = System.nanoTime(); ; ) {
            try {
                for (Job<?> job = nextJob(); job != null; job = nextJob()) {
                    job.run(sampler);
                    lastBusy = System.nanoTime();
                }
                if (sampler.isIdle() && System.nanoTime() - lastBusy >= LINGER_NANOS && retire(sampler)) {
                    return;
                }
                Core.await(sampler.isIdle() ? LINGER_NANOS : sampler.patience());
                sampler.work();
            } catch (RuntimeException | Error e) {
                // If this thread ended, every caller would wait for ever. The heap may just be full for a moment.
                sampler.failed(e);
                Core.await(PAUSE_NANOS);
            }
        }
    }

    private static @Nullable Job<?> nextJob() {
        synchronized (JOBS) {
            return JOBS.poll();
        }
    }

    /** The sampler is closed under the lock, so that it cannot stop the clocks of its successor. */
    private static boolean retire(Sampler sampler) {
        synchronized (JOBS) {
            if (!JOBS.isEmpty()) {
                return false;
            }
            current = null;
            sampler.close();
            return true;
        }
    }

    private static void refuseAll(Throwable cause) {
        synchronized (JOBS) {
            current = null;
            for (Job<?> job = JOBS.poll(); job != null; job = JOBS.poll()) {
                job.result.completeExceptionally(cause);
            }
        }
    }
}
