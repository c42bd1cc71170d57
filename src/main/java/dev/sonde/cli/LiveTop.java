package dev.sonde.cli;

import dev.sonde.agent.Messages;
import dev.sonde.agent.View;
import dev.sonde.attach.Connection;
import dev.sonde.attach.RemoteRecording;
import dev.sonde.attach.Target;
import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Metrics;
import dev.sonde.report.TerminalText;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the hottest methods of a running JVM, again and again. */
final class LiveTop {
    private static final Duration REFRESH = Duration.ofSeconds(1);
    private static final Duration WINDOW = Duration.ofSeconds(10);
    private static final Duration WHEN_PIPED = Duration.ofSeconds(5);
    private static final Duration ENDLESS = Duration.ofNanos(Long.MAX_VALUE);

    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";
    private static final String OWN_SCREEN = "\033[?1049h";
    private static final String USERS_SCREEN = "\033[?1049l";
    private static final String CLEAR = "\033[H\033[J";

    /** Unlike a line feed it stops at the last row, so the terminal's size need not be known. */
    private static final String NEXT_ROW = "\r\033[B\033[K";

    private final boolean onTerminal = Terminal.showsOutput();
    private final Target target;
    private final View view;
    private String last = "";

    LiveTop(Target target, View view) {
        this.view = view;
        this.target = target;
    }

    /** @param length null for until Ctrl-C, or a few seconds where nobody is there to press it */
    void run(List<RecordingConfig> requests, @Nullable String spans, @Nullable Duration length) {
        InterruptHandler.expect();
        try (Connection connection = Connection.open(target, AgentJar.own(), spans != null)) {
            RemoteRecording recording = RemoteRecording.watch(
                    connection, requests.stream().map(LiveTop::recent).toList(), spans);
            Countdown countdown = new Countdown(recording, length != null ? length : onTerminal ? ENDLESS : WHEN_PIPED);
            if (onTerminal) {
                onOwnScreen(recording, countdown);
            } else {
                follow(recording, countdown);
            }
            if (recording.exitsWithin(Duration.ZERO)) {
                new Messages(System.err).say("the program ended");
            }
        }
    }

    /** Live objects count however old they are. */
    private static RecordingConfig recent(RecordingConfig request) {
        boolean hasWindow =
                request.window() != RecordingConfig.of(request.metric()).window();
        return hasWindow || Metrics.isLevel(request.metric()) ? request : request.withWindow(WINDOW);
    }

    private void onOwnScreen(RemoteRecording recording, Countdown countdown) {
        StandardOutput.print(OWN_SCREEN);
        try {
            show("Sampling...");
            last = "";
            follow(recording, countdown);
        } finally {
            StandardOutput.print(USERS_SCREEN + (last.isEmpty() ? "" : last + '\n'));
        }
    }

    private void follow(RemoteRecording recording, Countdown countdown) {
        boolean more;
        do {
            more = countdown.pass(REFRESH);
            recording.tables(view).ifPresent(this::show);
        } while (more);
    }

    private void show(String tables) {
        last = TerminalText.lines(tables);
        if (onTerminal) {
            String heading = TerminalText.line("JVM " + target + ". Ctrl-C ends.");
            StandardOutput.print(CLEAR + WRAP_OFF + (heading + "\n\n" + last).replace("\n", NEXT_ROW) + WRAP_ON);
        } else {
            StandardOutput.println(last + '\n');
        }
    }
}
