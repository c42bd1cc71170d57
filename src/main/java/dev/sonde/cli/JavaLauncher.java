package dev.sonde.cli;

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
    private static final Pattern NAME = Pattern.compile("javaw?(\\.exe)?");
    private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(?:1\\.)?(\\d+)");

    /** @throws IllegalArgumentException if the command is missing, is not {@code java}, or is too old */
    static JavaLauncher find(String command) {
        Path path = locate(command)
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no command " + command + ". Give a java launcher, such as " + own() + "."));
        Path real = real(path);
        if (!isNamedJava(path) && !isNamedJava(real)) {
            throw new IllegalArgumentException(command + " is not a java launcher. Start the program with java, "
                    + "or give its JVM the flag -javaagent:sonde.jar=file=out.html.");
        }
        OptionalInt version = version(real);
        if (version.isPresent() && version.getAsInt() < Main.OLDEST_JAVA) {
            throw new IllegalArgumentException("The program needs Java " + Main.OLDEST_JAVA + " or newer, but " + path
                    + " is Java " + version.getAsInt() + ". Start it with " + own() + ".");
        }
        return new JavaLauncher(path, version);
    }

    /** Whether it is known to be. */
    boolean isOpenJ9() {
        return Files.isDirectory(real(path).resolveSibling("../lib/j9vm"));
    }

    private static Optional<Path> locate(String command) {
        Stream<Path> candidates = command.contains("/") || command.contains(File.separator)
                ? Stream.of(Path.of(command))
                : Stream.of(Objects.requireNonNullElse(System.getenv("PATH"), "")
                                .split(File.pathSeparator, -1))
                        .map(folder -> Path.of(folder, command));
        return candidates
                .flatMap(file -> Stream.of(file, Path.of(file + ".exe")))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(Path::toAbsolutePath)
                .findFirst();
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
