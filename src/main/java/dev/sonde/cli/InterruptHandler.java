package dev.sonde.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into a request to finish, after which the command's own exit code stands. */
final class InterruptHandler {
    /** How often to ask whether it {@link #happened}. */
    static final Duration TICK = Duration.ofMillis(100);

    private static final int MAX_FINISH_SECONDS = 120;
    private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();

    private static volatile boolean happened;

    private InterruptHandler() {}

    static void expect() {
        Runtime.getRuntime().addShutdownHook(new Thread(InterruptHandler::hold, "sonde-interruption"));
    }

    static boolean happened() {
        return happened;
    }

    static void commandEnded(int exitCode) {
        EXIT_CODE.complete(exitCode);
    }

    private static void hold() {
        if (!EXIT_CODE.isDone()) {
            happened = true;
            Runtime.getRuntime()
                    .halt(EXIT_CODE
                            .completeOnTimeout(SondeCommand.FAILED, MAX_FINISH_SECONDS, TimeUnit.SECONDS)
                            .join());
        }
    }
}
