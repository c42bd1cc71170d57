package dev.sonde.agent;

import dev.sonde.model.ProcessId;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * How the JVMs that a command starts report to {@code run}. A build tool swallows or parses their standard error, so
 * each writes to a file that has its id for a name, and its command line in the first line.
 */
public final class JvmReports {
    /** The property that names the folder. */
    public static final String FOLDER = "sonde.reports";

    private JvmReports() {}

    static boolean isUnderCommand() {
        return System.getProperty(FOLDER) != null;
    }

    /** Scripts run {@code java -version} before the program. */
    static boolean isForVersionAlone() {
        return isUnderCommand() && command().isEmpty();
    }

    private static String command() {
        return System.getProperty("sun.java.command", "");
    }

    static Messages messages() {
        String folder = System.getProperty(FOLDER);
        try {
            if (folder != null) {
                PrintStream report = new PrintStream(
                        Path.of(folder, Long.toString(ProcessId.get())).toFile(), StandardCharsets.UTF_8);
                report.println(command().replace('\n', ' '));
                return new Messages(report);
            }
        } catch (IOException _) {
            // A daemon has outlived the command, and passed its environment on.
        }
        return new Messages(System.err);
    }
}
