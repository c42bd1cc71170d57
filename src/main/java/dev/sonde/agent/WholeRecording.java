package dev.sonde.agent;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.thread.ProfilerThread;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** One recording, delivered at its end. Meanwhile it is saved now and then, since a JVM may end without its hooks. */
final class WholeRecording implements Runnable {
    private static final long LEAST_PAUSE = 2_000_000_000L;
    private static final long USUAL_PAUSE = 60_000_000_000L;

    /** Saving takes at most this part of a processor, once it has become slow. */
    private static final int COST_SHARE = 10;

    private static final String UNFINISHED =
            "The program had not ended in order when this was saved, so its last seconds are missing.";

    private final AgentRecording recordings;
    private final ProfileOutput output;
    private final Messages messages;
    private boolean hasEnded;

    private WholeRecording(AgentRecording recordings, ProfileOutput output, Messages messages) {
        this.recordings = recordings;
        this.output = output;
        this.messages = messages;
    }

    /** Returns what ends it. */
    static WholeRecording start(AgentRecording recordings, ProfileOutput output, Messages messages) {
        WholeRecording whole = new WholeRecording(recordings, output, messages);
        if (output.file() != null) {
            new ProfilerThread("save") {
                @Override
                protected void work() {
                    whole.keepSaving();
                }
            }.start();
        }
        return whole;
    }

    /** The pauses grow with the run, of which a fifth at most is then at stake. */
    private void keepSaving() {
        long start = System.nanoTime();
        long took = 0;
        boolean goesOn = true;
        while (goesOn) {
            long now = System.nanoTime();
            long due = now + Math.max(Math.clamp((now - start) / 4, LEAST_PAUSE, USUAL_PAUSE), COST_SHARE * took);
            while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
                var _ = Thread.interrupted();
            }
            goesOn = save();
            took = System.nanoTime() - due;
        }
    }

    private synchronized boolean save() {
        try {
            List<ProfileData> so = hasEnded ? List.of() : recordings.snapshotWithoutCollection();
            if (so.isEmpty()) {
                return false;
            }
            List<ProfileData> shaped = output.shaped(so.stream()
                    .map(data -> EarlySamples.merged(data).warned(List.of(UNFINISHED)))
                    .toList());
            output.spread(shaped, recordings.metrics(), shaped.getFirst().start())
                    .forEach((file, profiles) -> {
                        // A pipe or a device can be written only once.
                        if (!profiles.isEmpty() && (Files.isRegularFile(file) || !Files.exists(file))) {
                            Formats.save(profiles, file);
                        }
                    });
        } catch (UncheckedIOException | OutOfMemoryError _) {
            // The end tries again, and says what is wrong.
        }
        return true;
    }

    @Override
    public synchronized void run() {
        hasEnded = true;
        output.deliver(recordings.stop(), messages);
    }
}
