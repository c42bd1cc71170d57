package dev.sonde;

import dev.sonde.config.RecordingConfig.Scope;
import dev.sonde.inspect.Inspector;
import dev.sonde.label.CapturedContext;
import dev.sonde.label.Labels;
import dev.sonde.label.OpenScope;
import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import dev.sonde.recording.Recording;
import dev.sonde.recording.Recordings;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Profiles this JVM.
 *
 * <pre>{@code
 * Profile profile = Sonde.profile(() -> index(books));
 * System.out.println(profile);
 * profile.save(Path.of("index.html"));
 * }</pre>
 *
 * <p>What the work throws passes through unchanged, and ends the recording. Where the native core cannot serve, a
 * portable sampler does. For a metric that neither can sample, each method throws an
 * {@link UnsupportedOperationException} that says why, before the work runs.
 */
public final class Sonde {
    /**
     * Work to profile.
     *
     * @param <E> what it may throw
     */
    @FunctionalInterface
    public interface Work<E extends Throwable> {
        /** Does the work. */
        void run() throws E;
    }

    /**
     * Work to profile that has a result.
     *
     * @param <E> what it may throw
     */
    @FunctionalInterface
    public interface Computation<E extends Throwable> {
        /** Does the work. */
        @Nullable
        Object compute() throws E;
    }

    /** Reading the clock after each round would be most of the profile of very short work. */
    private static final long MIN_BATCH_NANOS = 100_000;

    private Sonde() {}

    /** The CPU time of this work. */
    public static <E extends Throwable> Profile profile(Work<E> work) throws E {
        return profile(Settings.cpu(), work);
    }

    /** A profile of this work. */
    public static <E extends Throwable> Profile profile(Settings settings, Work<E> work) throws E {
        Objects.requireNonNull(work, "work");
        try (Recorder recorder = start(settings, Scope.TASK)) {
            work.run();
            return recorder.stop();
        }
    }

    /** The CPU time of short work, which is repeated for this long. */
    public static <E extends Throwable> Profile profileFor(Duration duration, Work<E> work) throws E {
        return profileFor(duration, Settings.cpu(), work);
    }

    /** As {@link #profileFor(Duration, Work)}. The result is consumed, so that the JIT cannot drop the work. */
    public static <E extends Throwable> Profile profileFor(Duration duration, Computation<E> work) throws E {
        return profileFor(duration, Settings.cpu(), work);
    }

    /** As {@link #profileFor(Duration, Settings, Work)}, and consumes the result, so that the JIT keeps the work. */
    public static <E extends Throwable> Profile profileFor(Duration duration, Settings settings, Computation<E> work)
            throws E {
        Objects.requireNonNull(work, "work");
        AtomicReference<@Nullable Object> sink = new AtomicReference<>();
        Work<E> consuming = () -> sink.setOpaque(work.compute());
        return profileFor(duration, settings, consuming);
    }

    /** A profile of short work, which runs at least once and is repeated for this long. Its summary says how often. */
    public static <E extends Throwable> Profile profileFor(Duration duration, Settings settings, Work<E> work)
            throws E {
        Objects.requireNonNull(work, "work");
        if (!Objects.requireNonNull(duration, "duration").isPositive()) {
            throw new IllegalArgumentException("The duration must be more than zero, not " + duration + ".");
        }
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        long[] runs = new long[1];
        return profile(settings, () -> repeat(work, nanos, runs)).ofRuns(runs[0]);
    }

    private static <E extends Throwable> void repeat(Work<E> work, long nanos, long[] runs) throws E {
        long start = System.nanoTime();
        int batch = 1;
        for (long before = start; before - start < nanos; ) {
            for (int i = 0; i < batch; i++) {
                work.run();
            }
            runs[0] += batch;
            long now = System.nanoTime();
            batch = now - before < MIN_BATCH_NANOS ? Math.min(2 * batch, 1024) : Math.max(1, batch / 2);
            before = now;
        }
    }

    /**
     * A thread's state and frames, with their arguments and local variables if the JVM was started with
     * {@code run --locals}. The thread is held only while it is read, and none of the program's code is run.
     */
    public static ThreadSnapshot inspect(Thread thread) {
        return new ThreadSnapshot(Inspector.inspect(Objects.requireNonNull(thread, "thread"), Sonde.class));
    }

    /** Starts to record the CPU time of the whole JVM. */
    public static Recorder start() {
        return start(Settings.cpu());
    }

    /** Starts to record; the whole JVM, unless the settings say otherwise. */
    public static Recorder start(Settings settings) {
        return start(settings, Scope.JVM);
    }

    /**
     * Labels the samples of this thread until the scope is closed. Labels nest, and an inner one hides an outer one
     * of the same key. They pass to the threads that are made meanwhile: a virtual thread keeps them, while a platform
     * thread, which may be a pool's worker, loses them when the scope closes. A sample keeps the first 128 characters
     * or more of each key and value.
     */
    public static LabelScope label(String key, String value) {
        return new LabelScope(
                Labels.open(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, "value")), null);
    }

    /**
     * Times one request or job, until the scope is closed. Spans nest, and pass to other threads as labels do. A profile
     * keeps the durations of each name, and can give the samples of the slow ones: see {@link Profile#whySlow}. While no
     * recorder runs, this does nothing.
     *
     * @param name that of a route or a kind of job, since past 256 names the new ones count as one
     */
    public static LabelScope span(String name) {
        OpenSpan span = Spans.begin(Objects.requireNonNull(name, "name"));
        return span == null ? LabelScope.NONE : new LabelScope(span.enter(), span);
    }

    /** The work, such that it runs with the labels and the task's scope that this thread has now. */
    public static Runnable wrap(Runnable work) {
        Objects.requireNonNull(work, "work");
        CapturedContext carried = Labels.capture();
        return () -> {
            try (var _ = enter(carried)) {
                work.run();
            }
        };
    }

    /** As {@link #wrap}. */
    public static <T extends @Nullable Object> Callable<T> wrapCallable(Callable<T> work) {
        Objects.requireNonNull(work, "work");
        CapturedContext carried = Labels.capture();
        return () -> {
            try (var _ = enter(carried)) {
                return work.call();
            }
        };
    }

    /** As {@link #wrap}. */
    public static <T extends @Nullable Object> Supplier<T> wrapSupplier(Supplier<T> work) {
        Objects.requireNonNull(work, "work");
        CapturedContext carried = Labels.capture();
        return () -> {
            try (var _ = enter(carried)) {
                return work.get();
            }
        };
    }

    /** An executor that {@linkplain #wrap wraps} each piece of work when it is handed in. */
    public static Executor wrapExecutor(Executor executor) {
        Objects.requireNonNull(executor, "executor");
        return work -> executor.execute(wrap(work));
    }

    /** As {@link #wrapExecutor(Executor)}. Shutting it down shuts down the original. */
    public static ExecutorService wrapExecutor(ExecutorService service) {
        return new WrappingService(Objects.requireNonNull(service, "service"));
    }

    private static OpenScope enter(CapturedContext carried) {
        Recordings.primeCallingThread();
        return carried.enter();
    }

    private static Recorder start(Settings settings, Scope unlessChosen) {
        Recording recording = Objects.requireNonNull(settings, "settings").start(unlessChosen);
        try {
            Recorder recorder = new Recorder(recording);
            recording.countBytesFromNow();
            return recorder;
        } catch (VirtualMachineError e) {
            recording.abandon();
            throw e;
        }
    }
}
