package dev.sonde.testing;

import dev.sonde.io.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A running {@link Jvm}. Closing it kills the JVM and its children. */
public final class Fork implements AutoCloseable {
    private static final int CRASH_LOG_LINES = 60;

    private final Path streams = Scratch.folder();
    private final Path folder;
    private final Duration limit;
    private final long deadline;
    private final Process process;

    public Fork(List<String> command, Path folder, String input, Duration limit) {
        this(command, Map.of(), folder, input, limit);
    }

    Fork(List<String> command, Map<String, String> variables, Path folder, String input, Duration limit) {
        this.folder = folder;
        this.limit = limit;
        this.deadline = System.nanoTime() + limit.toNanos();
        try {
            ProcessBuilder builder = Windows.process(command)
                    .directory(folder.toFile())
                    .redirectInput(
                            Files.writeString(streams.resolve("in"), input).toFile())
                    .redirectOutput(streams.resolve("out").toFile())
                    .redirectError(streams.resolve("err").toFile());
            builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
            builder.environment().putAll(variables);
            this.process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Waits until the standard output holds the text. */
    public Fork awaitOutput(String text) {
        while (true) {
            boolean ended = ends(TimeUnit.MILLISECONDS.toNanos(20));
            if (stream("out").contains(text)) {
                return this;
            }
            if (ended || System.nanoTime() - deadline > 0) {
                throw failure("The JVM never printed \"" + text + '"');
            }
        }
    }

    /** Waits for the end. */
    public Jvm.Result await() {
        if (!ends(deadline - System.nanoTime())) {
            throw failure("The JVM did not end within " + limit.toSeconds() + " s");
        }
        if (!crashLogs().isEmpty()) {
            throw failure("The JVM crashed");
        }
        return new Jvm.Result(process.exitValue(), stream("out"), stream("err"), folder);
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    private boolean ends(long nanos) {
        try {
            return process.waitFor(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for the JVM", e);
        }
    }

    private AssertionError failure(String what) {
        close();
        return new AssertionError(what + "\n--- out\n" + stream("out") + "--- err\n" + stream("err") + crashLogs());
    }

    private String stream(String name) {
        return Scratch.read(streams.resolve(name)).replace(System.lineSeparator(), "\n");
    }

    private String crashLogs() {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().startsWith("hs_err_pid"))
                    .map(file -> Scratch.read(file)
                            .lines()
                            .limit(CRASH_LOG_LINES)
                            .collect(Collectors.joining("\n", "--- " + file.getFileName() + "\n", "\n")))
                    .collect(Collectors.joining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
