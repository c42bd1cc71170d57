package dev.sonde.recording;

import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.vm.JdkInternals;
import org.jspecify.annotations.Nullable;

/**
 * Runs work when the JVM begins to shut down, before or after all of the program's shutdown hooks. Those all start at once, so
 * a hook of Sonde's own would race them.
 */
public final class ShutdownSteps implements Runnable {
    /** The step of the JDK's shutdown that runs the program's hooks. It is there once any hook has been added. */
    private static final int PROGRAMS_HOOKS = 1;

    private final @Nullable Runnable[] steps;
    private final Runnable hooks;
    private final boolean isAfter;
    private volatile @Nullable Runnable work;

    private ShutdownSteps(@Nullable Runnable[] steps, Runnable hooks, Runnable work, boolean isAfter) {
        this.isAfter = isAfter;
        this.steps = steps;
        this.hooks = hooks;
        this.work = work;
    }

    /** Null if the JVM is shutting down already, or this JDK does it in another way. */
    static @Nullable ShutdownSteps beforeHooks(EngineKind engine, Runnable work) {
        return add(engine, work, false);
    }

    /**
     * Has a hook run when the others have ended, so that their work is in its profile. That needs the native core:
     * Flight Recorder, on which the portable sampler rests, ends in a hook of its own.
     */
    @SuppressWarnings("ThreadJoinLoop") // it asks for Guava
    public static void moveBehindOtherHooks(Thread hook) {
        if (!Core.isLoaded() || Recordings.hasUsedPortable()) {
            return;
        }
        Runnable work = new Runnable() {
            @Override
            public void run() {
                hook.start();
                while (hook.isAlive()) {
                    try {
                        hook.join();
                    } catch (InterruptedException _) {
                        // The JVM would halt if this returned.
                    }
                }
            }
        };
        ShutdownSteps last = add(EngineKind.WALKER, work, true);
        if (last == null) {
            return;
        }
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            last.cancel(); // the JVM has begun to shut down, and runs the hook itself
        }
    }

    private static @Nullable ShutdownSteps add(EngineKind engine, Runnable work, boolean isAfter) {
        try {
            Thread none = new Thread(null, null, "sonde-hook", 0, false);
            Runtime.getRuntime().addShutdownHook(none);
            Runtime.getRuntime().removeShutdownHook(none);
            JdkInternals internals =
                    engine == EngineKind.PORTABLE ? PortableRecordings.internals() : ReaderThread.internals();
            if (internals == null) {
                return null;
            }
            @Nullable Runnable[] steps = internals.shutdownSteps();
            synchronized (steps) {
                Runnable hooks = steps[PROGRAMS_HOOKS];
                ShutdownSteps first = hooks == null ? null : new ShutdownSteps(steps, hooks, work, isAfter);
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
            runWork(!isAfter);
        } finally {
            hooks.run();
            runWork(isAfter);
        }
    }

    private void runWork(boolean isDue) {
        Runnable own = work;
        if (isDue && own != null) {
            own.run();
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
