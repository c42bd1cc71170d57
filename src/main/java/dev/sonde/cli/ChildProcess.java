package dev.sonde.cli;

import dev.sonde.io.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The profiled program. It shares the command's streams, and the command never ends before it does. */
final class ChildProcess {
    private static final int ENDED_BY_SIGTERM = 128 + 15;

    private final Runnable cleanUp;
    private @Nullable Process process;
    private boolean lacksConsole;

    private ChildProcess(Runnable cleanUp) {
        this.cleanUp = cleanUp;
    }

    /** Runs the program to its end, and gives its exit code. The clean-up runs as this JVM ends, after the program. */
    static int run(List<String> commandLine, Map<String, String> variables, Runnable cleanUp) {
        return exitCode(new ChildProcess(cleanUp).start(commandLine, variables));
    }

    /** Holds the lock so that a signal during the start finds the process. */
    private synchronized Process start(List<String> commandLine, Map<String, String> variables) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::end, "sonde-end-program"));
        try {
            lacksConsole = commandLine.getFirst().toLowerCase(Locale.ROOT).endsWith("javaw.exe");
            ProcessBuilder builder = Windows.process(commandLine).inheritIO();
            builder.environment().putAll(variables);
            process = builder.start();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /**
     * A hook cannot tell Ctrl-C, which the program also got, from a signal to the command alone. So it always sends
     * SIGTERM, which a JVM that is already shutting down ignores. Windows has no such signal: ending the program
     * would cost its profile, and only the console, which tells all its programs, starts this hook.
     */
    private synchronized void end() {
        if (process == null || !process.isAlive()) {
            cleanUp.run();
            return;
        }
        if (process.supportsNormalTermination() || lacksConsole) {
            process.toHandle().destroy();
        }
        int exitCode = exitCode(process);
        cleanUp.run();
        // Otherwise this JVM's own code stands, which names the signal that the user sent.
        if (exitCode != ENDED_BY_SIGTERM) {
            Runtime.getRuntime().halt(exitCode);
        }
    }

    private static int exitCode(Process process) {
        return process.onExit().join().exitValue();
    }
}
