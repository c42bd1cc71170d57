package dev.sonde.testing;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes a JVM to fork, with the packaged jar, the test classes and their dependencies on its class path.
 *
 * <pre>{@code
 * Jvm.Result result = Jvm.of(Split.class, "1").agent("cpu,file=out.txt").flags("-Xint").run();
 * }</pre>
 *
 * It forks the JDK that runs the tests, or the one that the system property {@code sonde.test.jdk} names.
 */
public final class Jvm {
    /** What a JVM left behind. Its folder lasts until this JVM ends. */
    public record Result(int exitCode, String out, String err, Path folder) {
        /** This result, if the exit code was 0. */
        public Result succeeded() {
            if (exitCode != 0) {
                throw new AssertionError("The JVM failed: " + this);
            }
            return this;
        }

        /** The text of a file in the JVM's working folder. */
        public String file(String name) {
            Path file = folder.resolve(name);
            if (!Files.exists(file)) {
                throw new AssertionError("The JVM left no " + name + ": " + this);
            }
            return Scratch.read(file);
        }

        @Override
        public String toString() {
            return "exit code " + exitCode + "\n--- out\n" + out + "--- err\n" + err;
        }
    }

    private final List<String> wrapper = new ArrayList<>();
    private final List<String> flags = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();
    private final List<String> program;
    private Path jdk = defaultJdk();
    private Path folder = Scratch.folder();
    private Duration limit = Duration.ofSeconds(60);
    private String input = "";
    private Obstacle obstacle = Obstacle.current();

    private Jvm(List<String> program) {
        this.program = program;
    }

    /** A JVM that runs a main class, with native access enabled. */
    public static Jvm of(Class<?> main, String... arguments) {
        return bare("-cp", classPath(), main.getName()).with(arguments).flags("--enable-native-access=ALL-UNNAMED");
    }

    /** A JVM with exactly these launcher arguments. */
    public static Jvm bare(String... arguments) {
        return new Jvm(new ArrayList<>(List.of(arguments)));
    }

    /** {@code java -jar sonde.jar} with these arguments. */
    public static Jvm sonde(String... arguments) {
        return bare("-jar", jar().toString()).with(arguments);
    }

    /** The packaged jar. */
    public static Path jar() {
        return Path.of(System.getProperty("sonde.jar", "target/sonde.jar")).toAbsolutePath();
    }

    /** The folder of the compiled tests and workloads. */
    public static Path testClasses() {
        try {
            return Path.of(Jvm.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The JDK that is forked unless {@link #jdk} names another. */
    public static Path defaultJdk() {
        return Path.of(System.getProperty("sonde.test.jdk", System.getProperty("java.home")));
    }

    /** The packaged jar, the test classes and their dependencies. */
    public static String classPath() {
        Stream<String> inherited = Stream.of(
                        System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                // A JVM opens each jar on the way to the one that it needs.
                .sorted(Comparator.comparing(entry -> !entry.contains("assertj") && !entry.contains("opentest4j")));
        return Stream.concat(Stream.of(jar().toString(), testClasses().toString()), inherited)
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Adds arguments at the end of the command line. */
    public Jvm with(String... arguments) {
        program.addAll(List.of(arguments));
        return this;
    }

    public Jvm flags(String... more) {
        flags.addAll(List.of(more));
        return this;
    }

    /** Loads the jar as an agent. The options may be empty. */
    public Jvm agent(String options) {
        return flags("-javaagent:" + jar() + (options.isEmpty() ? "" : "=" + options));
    }

    /** Starts the JVM through a command that runs its arguments, such as {@code setsid}. */
    public Jvm under(String... command) {
        wrapper.addAll(List.of(command));
        return this;
    }

    /** Sets an environment variable. */
    public Jvm variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    public Jvm onOneCore() {
        String status = Scratch.read(Path.of("/proc/self/status"));
        return under("taskset", "--cpu-list", status.replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1"));
    }

    public Jvm despite(Obstacle other) {
        obstacle = other;
        return this;
    }

    public Jvm jdk(Path home) {
        jdk = home;
        return this;
    }

    /** Sets the working folder, which is otherwise a new temporary one. */
    public Jvm in(Path workingFolder) {
        folder = workingFolder;
        return this;
    }

    /** Sets the time after which the JVM is killed and the test fails, which is otherwise a minute. */
    public Jvm limit(Duration time) {
        limit = time;
        return this;
    }

    /** Sets the standard input, which is otherwise empty. */
    public Jvm input(String text) {
        input = text;
        return this;
    }

    public List<String> commandLine() {
        List<String> line = new ArrayList<>(wrapper);
        line.add(jdk.resolve("bin/java").toString());
        line.addAll(obstacle.applyTo(flags));
        line.addAll(program);
        return line;
    }

    /** Starts the JVM, for a test that acts on it while it runs. */
    public Fork start() {
        return new Fork(commandLine(), variables, folder, input, limit);
    }

    /** Runs the JVM to its end. A crash or a passed time limit fails the test; an exit code does not. */
    public Result run() {
        try (Fork fork = start()) {
            return fork.await();
        }
    }
}
