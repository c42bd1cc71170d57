package dev.sonde;

import dev.sonde.engine.Request;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to record. Immutable: each method gives new settings, and throws an {@link IllegalArgumentException} that
 * names the valid choices if the value is not possible.
 */
public final class Settings {
    private final Request request;

    private Settings(Request request) {
        this.request = request;
    }

    /** Time on a processor, sampled every 10 ms. */
    public static Settings cpu() {
        return new Settings(Request.of(Metric.CPU));
    }

    /** Time that passes on each thread, platform or virtual, running or waiting, sampled every 10 ms. */
    public static Settings wall() {
        return new Settings(Request.of(Metric.WALL));
    }

    /** Reads a metric and then options, as in {@code cpu,interval=1ms,depth=512,scope=jvm}. */
    public static Settings parse(String text) {
        return new Settings(Request.parse(Objects.requireNonNull(text, "text")));
    }

    /** The time that one sample stands for, from 100 µs to an hour. */
    public Settings interval(Duration interval) {
        return new Settings(request.withInterval(Objects.requireNonNull(interval, "interval")));
    }

    /** How many frames to keep, 2,048 by default. A deeper stack keeps its innermost under {@code [truncated]}. */
    public Settings depth(int frames) {
        return new Settings(request.withDepth(frames));
    }

    /** Records only the task that starts the recording: its thread, the threads that it starts and the work that it wraps.
     * It is the default of {@code profile} and {@code profileFor}. */
    public Settings thisTask() {
        return new Settings(request.withScope(Request.Scope.TASK));
    }

    /** Records every thread of the process. It is the default of {@code start}. */
    public Settings wholeJvm() {
        return new Settings(request.withScope(Request.Scope.JVM));
    }

    /**
     * Whether to have the JIT compile again the hot code that it compiled before Sonde started, in which time may go
     * to the wrong inlined method. By default it does for a task, and does not for the whole JVM.
     */
    public Settings recompile(boolean again) {
        return new Settings(request.withRecompile(again));
    }

    Request request(Request.Scope unlessChosen) {
        return request.scope() == null ? request.withScope(unlessChosen) : request;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings that && request.equals(that.request);
    }

    @Override
    public int hashCode() {
        return request.hashCode();
    }

    /** The settings as text that {@link #parse} reads. */
    @Override
    public String toString() {
        return request.toString();
    }
}
