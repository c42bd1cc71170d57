package dev.sonde.cli;

import dev.sonde.attach.LauncherOptions;
import dev.sonde.io.Windows;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The AOT cache or CDS archive that a program's JVM is to use. The JVM refuses one that was made with other modules or
 * other native access than it now has, and {@code -javaagent} adds a module.
 */
final class ClassDataCache {
    private static final String AUTO_CREATE = "-XX:+AutoCreateSharedArchive";
    private static final String ARCHIVE = "-XX:SharedArchiveFile=";
    private static final int TIMEOUT_SECONDS = 30;

    private final LauncherOptions given;
    private final List<String> flags = new ArrayList<>();

    ClassDataCache(List<String> launcherArguments) {
        given = LauncherOptions.parse(launcherArguments);
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")) {
            flags.addAll(words(Objects.requireNonNullElse(System.getenv(variable), "")));
        }
        given.flags().forEach(flag -> flags.addAll(flag.startsWith("@") ? wordsIn(flag.substring(1)) : List.of(flag)));
    }

    private static List<String> words(String text) {
        return List.of(text.replaceAll("#.*|[\"']", "").split("\\s+"));
    }

    private static List<String> wordsIn(String file) {
        try {
            return Files.isRegularFile(Path.of(file)) ? words(Files.readString(Path.of(file))) : List.of();
        } catch (IOException | InvalidPathException _) {
            // The program's JVM will say what is wrong.
            return List.of();
        }
    }

    private boolean has(String start) {
        return flags.stream().anyMatch(flag -> flag.startsWith(start));
    }

    /** The launcher's arguments, such that the JVM does not write Sonde's classes into the user's archive. */
    List<String> arguments() {
        List<String> arguments = new ArrayList<>(given.flags());
        if (has(AUTO_CREATE)) {
            int last = arguments.size() - (given.namesProgramByOption() ? 1 : 0);
            arguments.add(last, "-XX:-AutoCreateSharedArchive");
            if (flags.stream()
                    .noneMatch(
                            flag -> flag.startsWith(ARCHIVE) && new File(flag.substring(ARCHIVE.length())).isFile())) {
                // The JVM would complain that it is missing.
                arguments.add(last, ARCHIVE);
            }
        }
        arguments.addAll(given.program());
        return arguments;
    }

    /** Whether the JVM would refuse the cache, or complain of it, with these further flags. It is asked in a dry run. */
    boolean refuses(Path java, List<String> further) {
        if (!has("-XX:AOTCache=") && !has(ARCHIVE)) {
            return false;
        }
        List<String> line = new ArrayList<>(List.of(java.toString(), "--dry-run"));
        line.addAll(further);
        List<String> arguments = arguments();
        int program = arguments.size() - given.program().size();
        arguments.subList(0, program).stream()
                .filter(flag -> Stream.of(
                                "-agent", "-javaagent", "-Xlog", "-verbose", "-XX:StartFlight", "-XX:ArchiveClasses")
                        .noneMatch(flag::startsWith))
                .forEach(line::add);
        line.addAll(given.program().stream().limit(1).toList());
        return complains(line);
    }

    /** The JVM logs to its standard output. */
    private static boolean complains(List<String> line) {
        try {
            File log = File.createTempFile("sonde", ".log");
            try {
                Process trial = Windows.process(line)
                        .redirectOutput(log)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                trial.onExit()
                        .completeOnTimeout(trial, TIMEOUT_SECONDS, TimeUnit.SECONDS)
                        .join()
                        .destroyForcibly();
                return log.length() > 0;
            } finally {
                Files.delete(log.toPath());
            }
        } catch (IOException _) {
            return false;
        }
    }
}
