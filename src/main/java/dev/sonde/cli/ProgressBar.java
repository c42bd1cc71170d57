package dev.sonde.cli;

import dev.sonde.model.Units;
import java.time.Duration;

/** One line on standard error that is drawn over and over, and only on a terminal. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final String CLEAR_THE_REST = "\033[K";

    private final boolean visible = Terminal.showsProgress();
    private final Duration length;

    ProgressBar(Duration length) {
        this.length = length;
    }

    void show(Duration elapsed) {
        int full = (int) Math.min(WIDTH, (double) WIDTH * elapsed.toNanos() / length.toNanos());
        draw('[' + "#".repeat(full) + ".".repeat(WIDTH - full) + "] " + elapsed.toSeconds() + " of "
                + Units.time(length.toNanos()) + ". Ctrl-C ends early and saves.");
    }

    @Override
    public void close() {
        draw("");
    }

    private void draw(String line) {
        if (visible) {
            System.err.print('\r' + line + CLEAR_THE_REST);
            System.err.flush();
        }
    }
}
