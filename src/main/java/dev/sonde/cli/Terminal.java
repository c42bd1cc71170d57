package dev.sonde.cli;

import dev.sonde.io.Windows;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Whether a person is watching. */
final class Terminal {
    private Terminal() {}

    static boolean showsOutput() {
        return is(1);
    }

    /** Not beside a pipe, whose reader may be drawing on the same terminal. */
    static boolean showsProgress() {
        return is(1) && is(2);
    }

    @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again
    private static boolean is(int descriptor) {
        if ("dumb".equals(System.getenv("TERM")) || isOldWindowsConsole()) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
        } catch (IOException | UnsupportedOperationException _) {
            // The JDK tells only whether input and output both are a terminal.
            Console console = System.console();
            return console != null && console.isTerminal();
        }
    }

    /** It prints escape sequences as they are. The terminals that obey them each set a variable. */
    private static boolean isOldWindowsConsole() {
        return Windows.isRunning()
                && Stream.of("WT_SESSION", "TERM_PROGRAM", "TERM").allMatch(name -> System.getenv(name) == null);
    }
}
