package dev.sonde.command;

import dev.sonde.engine.Chores;
import dev.sonde.engine.Recordings;
import dev.sonde.otlp.Collector;
import dev.sonde.otlp.Exporter;
import dev.sonde.store.Dataset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Cuts a recording into periods on a thread of its own, and hands each to the disk and to the collector. */
final class Periods {
    /** How long a disk that hangs may hold up the program's exit. */
    private static final Duration LAST_PART = Duration.ofSeconds(15);

    private static final Duration LAST_PUSH = Duration.ofSeconds(2);

    private final Recordings recordings;
    private final long every;
    private final Output output;
    private final Messages messages;
    private final @Nullable PeriodFiles files;
    private final @Nullable Exporter exporter;
    private final Thread thread = new Chores("periods").newThread(this::run);
    private volatile boolean ending;

    private Periods(AgentOptions options, Messages messages) {
        this.messages = messages;
        every = options.fleet().every().toNanos();
        output = options.output();
        Path file = output.file();
        files = file == null ? null : new PeriodFiles(output, file, options.metrics(), options.fleet(), messages);
        Collector collector = options.fleet().collector();
        exporter = collector == null ? null : new Exporter(collector, new Chores("otlp"), messages::say);
        recordings = Recordings.start(options.requests());
    }

    static Periods start(AgentOptions options, Messages messages) {
        Periods periods = new Periods(options, messages);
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

    private void deliver(List<Dataset> recorded, Instant start, boolean last) {
        List<Dataset> profiles = output.shaped(recorded);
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
