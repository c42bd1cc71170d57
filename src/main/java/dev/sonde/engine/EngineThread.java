package dev.sonde.engine;

import dev.sonde.core.Answer;
import dev.sonde.core.Core;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.LinkedList;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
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

    private record Job<T>(Function<Sampler, T> work, Answer<T> answer) {
        void run(Sampler sampler) {
            try {
                answer.give(work.apply(sampler));
            } catch (RuntimeException | Error e) {
                answer.fail(e);
            }
        }
    }

    /** Also the lock for {@link #current}. An ArrayDeque that cannot grow on a full heap loses all that it holds. */
    @SuppressWarnings("JdkObsolete")
    private static final Queue<Job<?>> JOBS = new LinkedList<>();

    private static @Nullable EngineThread current;

    private volatile boolean attached;
    private Lookup fullAccess = MethodHandles.publicLookup();

    private EngineThread() {
        super("engine");
    }

    /** Runs the work on the engine's thread, and waits for it whether or not the caller is interrupted. */
    static <T> T call(Function<Sampler, T> work) {
        Job<T> job = new Job<>(work, new Answer<>());
        synchronized (JOBS) {
            if (current == null) {
                EngineThread thread = new EngineThread();
                thread.start();
                current = thread;
            }
            JOBS.add(job);
            if (current.attached) {
                wake();
            }
        }
        try {
            var _ = Core.isLoaded() ? null : Preloader.load();
        } catch (VirtualMachineError | LinkageError e) {
            // The job is in the queue, so its caller must stay for the answer.
        }
        return job.answer.await();
    }

    private static void wake() {
        try {
            Core.wake();
        } catch (AssertionError | VirtualMachineError e) {
            // The job is in the queue, so its caller must stay for the answer. The engine soon wakes by itself.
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
                sampler.work(Core.await(sampler.isIdle() ? LINGER_NANOS : sampler.patience()));
            } catch (RuntimeException | Error e) {
                if (sampler.isIdle() && isUndeployed()) {
                    abandon(sampler, e);
                    return;
                }
                // If this thread ended, every caller would wait for ever. The heap may just be full for a moment.
                sampler.failed(e);
                LockSupport.parkNanos(PAUSE_NANOS);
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
            sampler.close();
            current = null;
            return true;
        }
    }

    private static void abandon(Sampler sampler, Throwable cause) {
        try {
            sampler.close();
        } finally {
            refuseAll(cause);
        }
    }

    private static void refuseAll(Throwable cause) {
        synchronized (JOBS) {
            current = null;
            for (Job<?> job = JOBS.poll(); job != null; job = JOBS.poll()) {
                job.answer.fail(cause);
            }
        }
    }
}
