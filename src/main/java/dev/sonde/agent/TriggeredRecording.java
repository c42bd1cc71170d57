package dev.sonde.agent;

import dev.sonde.label.Spans;
import dev.sonde.model.ProfileData;
import dev.sonde.thread.ProfilerThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** Saves the window whenever a {@link TriggerWatch} gives a reason, on a thread of its own. */
final class TriggeredRecording {
    /** How long a disk that hangs may hold up the program's exit. */
    private static final Duration LAST_SAVE = Duration.ofSeconds(15);

    /** How soon a span's end is acted on. The program's threads wake nobody. */
    private static final long POLL_NANOS = 100_000_000;

    /** How often the CPU time and the open spans are read. */
    private static final long CHECK_NANOS = 1_000_000_000;

    private final AgentRecording recording;
    private final TriggerWatch watch;
    private final long poll;
    private final ProfileOutput output;
    private final PeriodFiles files;
    private final Messages messages;
    private final Thread thread = new ProfilerThreadFactory("triggers").newThread(this::run);
    private volatile boolean ending;
    private boolean hasSaved;
    private long lastCheck = System.nanoTime();

    private TriggeredRecording(AgentRecording recording, AgentOptions options, Triggers triggers, Messages messages) {
        this.recording = recording;
        this.messages = messages;
        watch = new TriggerWatch(triggers, System.nanoTime());
        poll = Math.min(POLL_NANOS, triggers.window().toNanos() / 4);
        output = options.output();
        files = new PeriodFiles(
                output, Objects.requireNonNull(output.file()), options.metrics(), options.fleet(), messages);
    }

    static TriggeredRecording start(
            AgentRecording recording, AgentOptions options, Triggers triggers, Messages messages) {
        TriggeredRecording triggered = new TriggeredRecording(recording, options, triggers, messages);
        if (!triggers.span().isZero()) {
            Spans.listen(triggered.watch);
        }
        triggered.thread.start();
        return triggered;
    }

    /** Saves what was waiting for the cooldown's end. */
    void finish() {
        ending = true;
        LockSupport.unpark(thread);
        try {
            if (!thread.join(LAST_SAVE)) {
                messages.say(
                        "The last window is dropped, since it was not written in " + LAST_SAVE.toSeconds() + " s.");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        for (boolean last = false; !last; ) {
            LockSupport.parkNanos(poll);
            // Some hosts interrupt every thread, which would close the next file under its writer.
            Thread.interrupted();
            last = ending;
            try {
                if (last) {
                    end();
                } else {
                    check();
                }
            } catch (RuntimeException e) {
                messages.failure(e);
            } catch (OutOfMemoryError _) {
                // The heap is full, and a window may be lost. A message would need room too.
            }
        }
    }

    private void check() {
        long now = System.nanoTime();
        if (now - lastCheck >= CHECK_NANOS) {
            lastCheck = now;
            watch.checkCpu(now);
            watch.checkOpenSpans(now);
        }
        String reason = watch.reasonToSave(now, false);
        if (reason != null) {
            save(output.shaped(recording.snapshot()), reason);
            lastCheck = System.nanoTime();
            watch.restartCpu(lastCheck);
        }
    }

    private void end() {
        long now = System.nanoTime();
        watch.checkOpenSpans(now);
        String reason = watch.reasonToSave(now, true);
        List<ProfileData> profiles = output.shaped(recording.stop());
        if (reason != null) {
            save(profiles, reason);
        } else if (!hasSaved) {
            messages.say("No window was saved, since nothing passed its limit.");
        }
        output.summarise(profiles, messages);
    }

    private void save(List<ProfileData> profiles, String reason) {
        hasSaved = true;
        List<ProfileData> noted = new ArrayList<>();
        for (ProfileData data : profiles) {
            List<String> notes = new ArrayList<>(data.provenance().notes());
            notes.addFirst("Saved because " + reason + '.');
            noted.add(data.with(data.provenance().withNotes(notes)));
        }
        files.saveWindow(noted, reason);
    }
}
