package dev.sonde;

import dev.sonde.config.RecordingConfig;
import dev.sonde.recording.Recording;
import dev.sonde.recording.Recordings;
import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What to record. Immutable: each method gives new settings, and throws an {@link IllegalArgumentException} that
 * names the valid choices if the value is not possible.
 */
public final class Settings {
    private final RecordingConfig request;
    private final @Nullable Consumer<? super Sample> consumer;

    private Settings(RecordingConfig request) {
        this(request, null);
    }

    private Settings(RecordingConfig request, @Nullable Consumer<? super Sample> consumer) {
        this.request = request;
        this.consumer = consumer;
    }

    /** Time on a processor, sampled every 10 ms. */
    public static Settings cpu() {
        return new Settings(RecordingConfig.of(Metric.CPU));
    }

    /** Time that passes on each thread, platform or virtual, running or waiting, sampled every 10 ms. */
    public static Settings wall() {
        return new Settings(RecordingConfig.of(Metric.WALL));
    }

    /** Bytes allocated on the Java heap, sampled every 512 kB. The innermost frame is the object's class. */
    public static Settings allocation() {
        return new Settings(RecordingConfig.of(Metric.ALLOC));
    }

    /**
     * The objects, sampled as for {@link #allocation()} since the start, that are still reachable. To find them, each
     * snapshot and the stop force a full collection.
     */
    public static Settings live() {
        return new Settings(RecordingConfig.of(Metric.LIVE));
    }

    /** Time spent waiting for a monitor or a lock, sampled every 1 ms. The innermost frame is the lock's class. */
    public static Settings lock() {
        return new Settings(RecordingConfig.of(Metric.LOCK));
    }

    /**
     * Bytes taken outside the Java heap, sampled every 512 kB: by arenas, direct buffers, native libraries and the VM.
     * The innermost frame is the function that took them, such as {@code malloc} or {@code mmap}.
     */
    public static Settings nativeMemory() {
        return new Settings(RecordingConfig.of(Metric.NATIVEMEM));
    }

    /** The memory, sampled as for {@link #nativeMemory()} since the start, that has not been freed. */
    public static Settings nativeLive() {
        return new Settings(RecordingConfig.of(Metric.NATIVELIVE));
    }

    /**
     * One of perf's events, counted in user mode.
     *
     * @param name as perf has it, such as {@code page-faults} or {@code cache-misses}
     */
    public static Settings counter(String name) {
        return new Settings(RecordingConfig.ofCounter(Objects.requireNonNull(name, "name")));
    }

    /** Reads a metric and then options, as in {@code cpu,interval=1ms,depth=512,scope=jvm}. */
    public static Settings parse(String text) {
        return new Settings(RecordingConfig.parse(Objects.requireNonNull(text, "text")));
    }

    /** The time that one sample stands for, from 100 µs to an hour. */
    public Settings interval(Duration interval) {
        return with(request.withInterval(Objects.requireNonNull(interval, "interval")));
    }

    /** The bytes that one sample of the heap or of native memory stands for, from 1 to 1 GB. */
    public Settings intervalBytes(long bytes) {
        return with(request.withIntervalBytes(bytes));
    }

    /** The number of events that one sample of a {@link #counter} stands for, which perf calls its period. */
    public Settings intervalEvents(long events) {
        return with(request.withIntervalEvents(events));
    }

    /** How many frames to keep, 2,048 by default. A deeper stack keeps its innermost under {@code [truncated]}. */
    public Settings depth(int frames) {
        return with(request.withDepth(frames));
    }

    /**
     * Records only the task that starts the recording: its thread, the threads that it starts and the work that it
     * wraps. It is the default of {@code profile} and {@code profileFor}.
     */
    public Settings thisTask() {
        return with(request.withScope(RecordingConfig.Scope.TASK));
    }

    /** Records every thread of the process. It is the default of {@code start}. */
    public Settings wholeJvm() {
        return with(request.withScope(RecordingConfig.Scope.JVM));
    }

    /**
     * Whether to have the JIT compile again the hot code that it compiled before Sonde started, in which time may go
     * to the wrong inlined method. By default it does for a task, and does not for the whole JVM.
     */
    public Settings recompile(boolean again) {
        return with(request.withRecompile(again));
    }

    /** Keeps only the last stretch of this length, so that a recorder can run for ever in flat memory. */
    public Settings window(Duration length) {
        return with(request.withWindow(Objects.requireNonNull(length, "length")));
    }

    /**
     * Says which code is the user's own, in place of that beside the main class or the tests.
     *
     * @param patterns packages or {@linkplain Profile patterns}, with {@code +} between them
     */
    public Settings app(String patterns) {
        return with(request.withApp(Objects.requireNonNull(patterns, "patterns")));
    }

    /**
     * Hands each sample to a consumer, in place of any earlier one: soon after it is taken, one at a time, on a thread
     * that serves only this recorder and is not sampled. If the consumer throws, or is so slow that it misses samples,
     * the profile is still whole and its trust says so. Stopping waits up to a second for it.
     */
    public Settings onSample(Consumer<? super Sample> consumer) {
        return new Settings(request, Objects.requireNonNull(consumer, "consumer"));
    }

    private Settings with(RecordingConfig changed) {
        return new Settings(changed, consumer);
    }

    Recording start(RecordingConfig.Scope unlessChosen) {
        return Recordings.start(request.scope() == null ? request.withScope(unlessChosen) : request, consumer);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings that
                && request.equals(that.request)
                && Objects.equals(consumer, that.consumer);
    }

    @Override
    public int hashCode() {
        return request.hashCode();
    }

    /** The settings as text that {@link #parse} reads. A consumer has no text. */
    @Override
    public String toString() {
        return request.toString();
    }
}
