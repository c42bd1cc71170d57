package dev.sonde.cli;

import dev.sonde.attach.RemoteRecording;
import dev.sonde.config.Quantities;
import java.time.Duration;

/** The time of a recording in another JVM. Ctrl-C and that JVM's exit end it early. */
final class Countdown {
    private final RemoteRecording recording;
    private final long length;
    private final long start = System.nanoTime();

    Countdown(RemoteRecording recording, Duration length) {
        this.recording = recording;
        this.length = length.toNanos();
    }

    /** The value of {@code -d}, in which a bare number is seconds. */
    static Duration parse(String text) {
        Duration length = Quantities.time("duration", text.matches("[\\d.]+") ? text + 's' : text);
        if (!length.isPositive()) {
            throw new IllegalArgumentException("A duration of " + text + " is not possible. Give one such as 30s.");
        }
        return length;
    }

    /** Waits this long, or until the end, and tells whether there is more to come. */
    boolean pass(Duration time) {
        long until = Math.min(length, elapsed().plus(time).toNanos());
        for (long left; (left = until - elapsed().toNanos()) > 0; ) {
            Duration step = Duration.ofNanos(Math.min(left, InterruptHandler.TICK.toNanos()));
            if (InterruptHandler.happened() || recording.exitsWithin(step)) {
                return false;
            }
        }
        return until < length;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
