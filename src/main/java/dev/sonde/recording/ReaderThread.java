package dev.sonde.recording;

import dev.sonde.core.Core;
import dev.sonde.core.Promise;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.source.NativeSampler;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.LinkedList;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns the {@link NativeSampler}. Other threads hand it their requests and wait, so the engine needs no
 * locks, and none of its work lands in the program's profile. It ends soon after the last recording.
 */
final class ReaderThread extends ProfilerThread implements Consumer<Object>, RecordingManager.Exclusion {
    /** Long enough that one short profile after another does not set up the ring each time. */
    private static final long LINGER_NANOS = 500_000_000;

    private record Job<T>(BiFunction<NativeSampler, RecordingManager, T> work, Promise<T> answer) {
        void run(NativeSampler sampler, RecordingManager manager) {
            try {
                answer.give(work.apply(sampler, manager));
            } catch (RuntimeException | Error e) {
                answer.fail(e);
            }
        }
    }

    /** Also the lock for {@link #current}. An ArrayDeque that cannot grow on a full heap loses all that it holds. */
    @SuppressWarnings("JdkObsolete")
    private static final Queue<Job<?>> JOBS = new LinkedList<>();

    private static @Nullable ReaderThread current;

    private volatile boolean attached;
    private volatile @Nullable JdkInternals internals;
    private Lookup fullAccess = MethodHandles.publicLookup();

    private ReaderThread() {
        super("engine");
    }

    /** Runs the work on the engine's thread, and waits for it whether or not the caller is interrupted. */
    static <T> T call(BiFunction<NativeSampler, RecordingManager, T> work) {
        Job<T> job = new Job<>(work, new Promise<>());
        synchronized (JOBS) {
            if (current == null) {
                ReaderThread thread = new ReaderThread();
                thread.start();
                current = thread;
            }
            JOBS.add(job);
            if (current.attached) {
                wake();
            }
            LockSupport.unpark(current);
        }
        try {
            var _ = Core.isLoaded() ? null : Preloader.load();
        } catch (VirtualMachineError | LinkageError e) {
            // The job is in the queue, so its caller must stay for the answer.
        }
        return job.answer.await();
    }

    /** Spares a running thread the call, which would have it read its samples early. */
    static JdkInternals internals() {
        synchronized (JOBS) {
            JdkInternals known = current == null ? null : current.internals;
            if (known != null) {
                return known;
            }
        }
        return call((sampler, _) -> sampler.internals());
    }

    private static void wake() {
        try {
            Core.wake();
        } catch (AssertionError | VirtualMachineError e) {
            // The job is in the queue, so its caller must stay for the answer. The engine soon wakes by itself.
        }
    }

    @Override
    public ProfileData call(Metric metric, Supplier<ProfileData> work) {
        return call((_, _) -> work.get());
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
    protected void work() {
        NativeSampler sampler;
        RecordingManager manager;
        try {
            sampler = new NativeSampler(fullAccess);
            internals = sampler.internals();
            manager = new RecordingManager(sampler, this);
        } catch (RuntimeException | Error e) {
            refuseAll(e);
            return;
        }
        for (long lastBusy = System.nanoTime(); ; ) {
            try {
                for (Job<?> job = nextJob(); job != null; job = nextJob()) {
                    job.run(sampler, manager);
                    lastBusy = System.nanoTime();
                }
                if (sampler.isIdle() && System.nanoTime() - lastBusy >= LINGER_NANOS && retire(sampler)) {
                    return;
                }
                if (sampler.work(await(sampler))) {
                    manager.tend(null, System.nanoTime());
                }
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

    /** Returns whether it was called. The JVM's exit waits 300 ms for a thread in native code, so an idle one parks. */
    private static boolean await(NativeSampler sampler) {
        if (!sampler.isIdle()) {
            return Core.await(sampler.idleNanos());
        }
        // An interrupt would end every park at once.
        var _ = Thread.interrupted();
        synchronized (JOBS) {
            // Class loading and the self-checks park too, and may have taken the caller's permit.
            if (!JOBS.isEmpty()) {
                return false;
            }
        }
        LockSupport.parkNanos(LINGER_NANOS);
        return false;
    }

    private static @Nullable Job<?> nextJob() {
        synchronized (JOBS) {
            return JOBS.poll();
        }
    }

    /** The sampler is closed under the lock, so that it cannot stop the clocks of its successor. */
    private static boolean retire(NativeSampler sampler) {
        synchronized (JOBS) {
            if (!JOBS.isEmpty()) {
                return false;
            }
            sampler.close();
            current = null;
            return true;
        }
    }

    private static void abandon(NativeSampler sampler, Throwable cause) {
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
