package dev.sonde.cli;

import dev.sonde.io.Windows;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The {@code java} that starts a program.
 *
 * @param version unknown for a version manager's wrapper script, whose JVM the agent then checks itself
 */
record JavaLauncher(Path path, OptionalInt version) {
    private static final Pattern NAME = Pattern.compile("(?i)javaw?(\\.exe)?");
    private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(?:1\\.)?(\\d+)");

    /**
     * Empty for any other command.
     *
     * @throws IllegalArgumentException if the command is missing, or is a {@code java} that is too old
     */
    static Optional<JavaLauncher> find(String command) {
        Path path = locate(command)
                .orElseThrow(() -> new IllegalArgumentException("There is no command " + command
                        + ". Give a script, a build tool, or a java launcher such as " + own() + "."));
        Path real = real(path);
        if (!isNamedJava(path) && !isNamedJava(real)) {
            return Optional.empty();
        }
        OptionalInt version = version(real);
        if (version.isPresent() && version.getAsInt() < Main.OLDEST_JAVA) {
            throw new IllegalArgumentException("The program needs Java " + Main.OLDEST_JAVA + " or newer, but " + path
                    + " is Java " + version.getAsInt() + ". Start it with " + own() + ".");
        }
        return Optional.of(new JavaLauncher(path, version));
    }

    /** Whether it is known to be. */
    boolean isOpenJ9() {
        return Files.isDirectory(real(path).resolveSibling(Windows.isRunning() ? "j9vm" : "../lib/j9vm"));
    }

    private static Optional<Path> locate(String command) {
        Stream<File> candidates = command.contains("/") || command.contains(File.separator)
                ? Stream.of(new File(command))
                : Stream.of(Objects.requireNonNullElse(System.getenv("PATH"), "")
                                .split(File.pathSeparator, -1))
                        .map(folder -> Windows.isRunning() ? folder.replace("\"", "") : folder)
                        .map(folder -> folder.isEmpty() ? new File(command) : new File(folder, command));
        // Unlike a Path, a File takes an entry of the PATH that is no valid name.
        return candidates
                .flatMap(JavaLauncher::spellings)
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::toPath)
                .map(Path::toAbsolutePath)
                .findFirst();
    }

    /** On Windows, a file without an ending is a script for another shell. */
    private static Stream<File> spellings(File command) {
        File exe = new File(command + ".exe");
        if (!Windows.isRunning()) {
            return Stream.of(command, exe);
        }
        return command.getName().contains(".") ? Stream.of(exe, command) : Stream.of(exe);
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException _) {
            return path;
        }
    }

    private static boolean isNamedJava(Path path) {
        return NAME.matcher(String.valueOf(path.getFileName())).matches();
    }

    private static OptionalInt version(Path launcher) {
        try {
            Matcher matcher = VERSION.matcher(Files.readString(launcher.resolveSibling("../release")));
            return matcher.find() ? OptionalInt.of(Integer.parseInt(matcher.group(1))) : OptionalInt.empty();
        } catch (IOException _) {
            return OptionalInt.empty();
        }
    }

    private static Path own() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }
}
