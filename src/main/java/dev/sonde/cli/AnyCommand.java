package dev.sonde.cli;

import dev.sonde.agent.AgentOptions;
import dev.sonde.agent.JvmReports;
import dev.sonde.agent.Messages;
import dev.sonde.codec.Formats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Profiles each JVM that a script or a build tool starts, by an agent that they inherit from the environment. */
final class AnyCommand {
    private static final String VARIABLE = "JAVA_TOOL_OPTIONS";
    private static final int MAX_COMMAND = 160;

    private static final String NO_JVM = "The command started no JVM of Java 22 or newer, so there is no profile. If it"
            + " handed the work to a daemon that was running already, stop that (gradle --stop) or give --no-daemon; or"
            + " use attach.";

    private final Messages messages = new Messages(System.err);
    private final Path reports;

    private AnyCommand(Path reports) {
        this.reports = reports;
    }

    /**
     * Returns the command's exit code.
     *
     * @param more further flags, which every version of Java must take
     */
    static int run(List<String> commandLine, String options, List<String> more, Runnable cleanUp) {
        AnyCommand command;
        try {
            command = new AnyCommand(Files.createTempDirectory("sonde"));
        } catch (IOException e) {
            throw new UncheckedIOException("Sonde needs a temporary folder: " + e.getMessage(), e);
        }
        List<String> flags = new ArrayList<>(more);
        flags.add("-javaagent:" + AgentJar.locate() + '=' + forEachJvm(options));
        flags.add("-D" + JvmReports.FOLDER + '=' + command.reports);
        String inherited = Objects.requireNonNullElse(System.getenv(VARIABLE), "");
        String all = flags.stream().map(AnyCommand::quoted).collect(Collectors.joining(" "));
        return ChildProcess.run(commandLine, Map.of(VARIABLE, (all + ' ' + inherited).strip()), () -> {
            command.report();
            cleanUp.run();
        });
    }

    /** Each has a file of its own, wherever it works. */
    private static String forEachJvm(String options) {
        Path file = AgentOptions.parse(options).output().file();
        if (file == null) {
            return options;
        }
        boolean namesProcess = String.valueOf(file.getFileName()).contains("%p");
        return AgentOptions.withFile(options, (namesProcess ? file : Formats.withSuffix(file, "%p")).toAbsolutePath());
    }

    /** The JVM splits the variable at spaces, and knows quotes but no escapes. */
    private static String quoted(String flag) {
        return flag.matches("[^\\s'\"]*") ? flag : '"' + flag.replace("\"", "\"'\"'\"") + '"';
    }

    private void report() {
        try (Stream<Path> files = Files.list(reports)) {
            List<Path> all =
                    files.sorted(Comparator.comparingLong(AnyCommand::pid)).toList();
            if (all.isEmpty()) {
                messages.say(NO_JVM);
            }
            for (Path file : all) {
                report(
                        pid(file),
                        new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                                .lines()
                                .toList());
                // On Windows, that of a JVM that still runs stays.
                var _ = file.toFile().delete();
            }
            var _ = reports.toFile().delete();
        } catch (IOException e) {
            messages.say("The JVMs' summaries in " + reports + " cannot be read: " + e.getMessage());
        }
    }

    private static long pid(Path report) {
        return Long.parseLong(String.valueOf(report.getFileName()));
    }

    private void report(long pid, List<String> lines) {
        String command = lines.isEmpty() ? "" : lines.getFirst();
        messages.say("JVM " + pid + ": "
                + (command.length() > MAX_COMMAND ? command.substring(0, MAX_COMMAND) + "..." : command));
        lines.stream().skip(1).forEach(messages::show);
        if (ProcessHandle.of(pid).isPresent() && lines.size() <= 1) {
            messages.say("It still runs, as a build's daemon does. Its file is saved now and then, and when it ends.");
        } else if (lines.size() <= 1) {
            messages.say(
                    "It ended without its shutdown hooks. If it ran for some seconds, its file has all but the last.");
        }
    }
}
