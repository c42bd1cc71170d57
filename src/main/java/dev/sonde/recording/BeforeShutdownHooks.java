package dev.sonde.recording;

import dev.sonde.core.EngineKind;
import dev.sonde.vm.JdkInternals;
import org.jspecify.annotations.Nullable;

/**
 * Runs work when the JVM begins to shut down, before any of the program's shutdown hooks. Those all start at once, so
 * a hook of Sonde's own would race them.
 */
final class BeforeShutdownHooks implements Runnable {
    /** The step of the JDK's shutdown that runs the program's hooks. It is there once any hook has been added. */
    private static final int PROGRAMS_HOOKS = 1;

    private final @Nullable Runnable[] steps;
    private final Runnable hooks;
    private volatile @Nullable Runnable work;

    private BeforeShutdownHooks(@Nullable Runnable[] steps, Runnable hooks, Runnable work) {
        this.steps = steps;
        this.hooks = hooks;
        this.work = work;
    }

    /** Null if the JVM is shutting down already, or this JDK does it in another way. */
    static @Nullable BeforeShutdownHooks add(EngineKind engine, Runnable work) {
        try {
            Thread none = new Thread(null, null, "sonde-hook", 0, false);
            Runtime.getRuntime().addShutdownHook(none);
            Runtime.getRuntime().removeShutdownHook(none);
            JdkInternals internals = engine == EngineKind.PORTABLE
                    ? PortableRecordings.internals()
                    : ReaderThread.call((sampler, _) -> sampler.internals());
            if (internals == null) {
                return null;
            }
            @Nullable Runnable[] steps = internals.shutdownSteps();
            synchronized (steps) {
                Runnable hooks = steps[PROGRAMS_HOOKS];
                BeforeShutdownHooks first = hooks == null ? null : new BeforeShutdownHooks(steps, hooks, work);
                steps[PROGRAMS_HOOKS] = first;
                return first;
            }
        } catch (ReflectiveOperationException | IllegalStateException | UnsupportedOperationException _) {
            return null;
        }
    }

    @Override
    public void run() {
        try {
            Runnable first = work;
            if (first != null) {
                first.run();
            }
        } finally {
            hooks.run();
        }
    }

    @SuppressWarnings("ReferenceEquality") // another may have been put before this one
    void cancel() {
        work = null;
        synchronized (steps) {
            if (steps[PROGRAMS_HOOKS] == this) {
                steps[PROGRAMS_HOOKS] = hooks;
            }
        }
    }
}
