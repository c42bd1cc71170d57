package dev.sonde.command;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into a request to finish, after which the command's own exit code stands. */
final class Interruption {
    /** How often to ask whether it {@link #happened}. */
    static final Duration TICK = Duration.ofMillis(100);

    private static final int LONGEST_FINISH_SECONDS = 120;
    private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();

    private static volatile boolean happened;

    private Interruption() {}

    static void expect() {
        Runtime.getRuntime().addShutdownHook(new Thread(Interruption::hold, "sonde-interruption"));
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
                            .completeOnTimeout(SondeCommand.FAILED, LONGEST_FINISH_SECONDS, TimeUnit.SECONDS)
                            .join());
        }
    }
}
