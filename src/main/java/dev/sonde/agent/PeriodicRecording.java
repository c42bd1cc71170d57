package dev.sonde.agent;

import dev.sonde.codec.otlp.Collector;
import dev.sonde.codec.otlp.Exporter;
import dev.sonde.model.ProfileData;
import dev.sonde.thread.ProfilerThreadFactory;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Cuts a recording into periods on a thread of its own, and hands each to the disk and to the collector. */
final class PeriodicRecording {
    /** How long a disk that hangs may hold up the program's exit. */
    private static final Duration LAST_PART = Duration.ofSeconds(15);

    private static final Duration LAST_PUSH = Duration.ofSeconds(2);

    private final AgentRecording recordings;
    private final long every;
    private final ProfileOutput output;
    private final Messages messages;
    private final @Nullable PeriodFiles files;
    private final @Nullable Exporter exporter;
    private final Thread thread = new ProfilerThreadFactory("periods").newThread(this::run);
    private volatile boolean ending;

    private PeriodicRecording(AgentOptions options, @Nullable Instrumentation instrumentation, Messages messages) {
        this.messages = messages;
        every = options.fleet().every().toNanos();
        output = options.output();
        Path file = output.file();
        files = file == null ? null : new PeriodFiles(output, file, options.metrics(), options.fleet(), messages);
        Collector collector = options.fleet().collector();
        exporter = collector == null ? null : new Exporter(collector, new ProfilerThreadFactory("otlp"), messages::say);
        recordings = AgentRecording.start(options, instrumentation, messages);
    }

    static PeriodicRecording start(AgentOptions options, @Nullable Instrumentation instrumentation, Messages messages) {
        PeriodicRecording periods = new PeriodicRecording(options, instrumentation, messages);
        periods.thread.start();
        return periods;
    }

    /** Delivers the last part. */
    void finish() {
        ending = true;
        LockSupport.unpark(thread);
        try {
            if (!thread.join(LAST_PART)) {
                messages.say(
                        "The last period is dropped, since it was not written in " + LAST_PART.toSeconds() + " s.");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        if (exporter != null) {
            exporter.finish(LAST_PUSH);
        }
    }

    private void run() {
        long due = System.nanoTime() + every;
        Instant turned = Instant.now();
        for (boolean last = false; !last; ) {
            Instant start = turned;
            last = awaitEnd(due);
            turned = Instant.now();
            long now = System.nanoTime();
            // After a long pause, the periods that were missed are one long period and not a burst of short ones.
            due = now - due > every / 2 ? now + every : due + every;
            try {
                deliver(last ? recordings.stop() : recordings.turn(), start, last);
            } catch (RuntimeException e) {
                messages.failure(e);
            } catch (OutOfMemoryError _) {
                messages.say("A period is dropped, since the heap is full.");
            }
        }
    }

    /** Whether the program is ending. */
    private boolean awaitEnd(long due) {
        while (!ending && due - System.nanoTime() > 0) {
            LockSupport.parkNanos(due - System.nanoTime());
            // Some hosts interrupt every thread, which would close the next file under its writer.
            Thread.interrupted();
        }
        return ending;
    }

    private void deliver(List<ProfileData> recorded, Instant start, boolean last) {
        List<ProfileData> profiles = output.shaped(recorded);
        try {
            if (exporter != null) {
                exporter.offer(profiles);
            }
        } finally {
            if (files != null) {
                files.save(profiles, start, last);
            }
        }
        output.summarise(profiles, messages);
    }
}
