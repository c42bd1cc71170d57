package dev.sonde.soak;

import dev.sonde.matrix.Mode;
import dev.sonde.testing.Classes;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Native;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/soak}. */
@Command(name = "bin/soak", description = "Samples every metric at its fastest while the program does its worst.")
public final class Soak implements Callable<Integer> {
    private static final String LIBRARY = """
            #include <stdlib.h>
            #include <sys/wait.h>
            #include <unistd.h>
            long spin(long n) { void *volatile block = malloc(n); free(block); volatile long x = 0; while (n--) x += n; return x; }
            long spawn(long n) { pid_t child = fork(); if (child == 0) _exit(!spin(n)); return waitpid(child, 0, 0); }
            """;

    private static final Pattern SUMMARY = Pattern.compile("storm (samples=(\\d+) cycles=(\\d+).*)");

    @Parameters(paramLabel = "JDK", description = "The home of each JDK (default: the build's).")
    private List<Path> jdks = List.of(Jvm.defaultJdk());

    @Option(names = "--only", paramLabel = "REGEX", description = "Only the modes whose flags hold this, such as G1.")
    private Pattern only = Pattern.compile("");

    @Option(names = "--without", paramLabel = "REGEX", description = "Steps to leave out, such as 'heap|wall.*'.")
    private String without = "";

    @Option(names = "--interval", paramLabel = "TIME", description = "Of the standing recorders (default: 100us).")
    private String interval = "100us";

    @Option(names = "--seconds", paramLabel = "N", description = "How long each JVM is stormed (default: 60).")
    private double seconds = 60;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private long samples;
    private long cycles;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Soak()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        int passed = 0;
        int failed = 0;
        for (Path jdk : jdks) {
            Path library = Native.compileFor(jdk, LIBRARY);
            for (Mode mode : Mode.of(jdk, false)) {
                if (only.matcher(mode.name()).find() && mode.isBuiltIn()) {
                    boolean survived = survives(mode, library);
                    passed += survived ? 1 : 0;
                    failed += survived ? 0 : 1;
                }
            }
        }
        System.out.printf(
                "soak: %d passed, %d failed; %,d samples, %,d starts and stops%n", passed, failed, samples, cycles);
        return passed > 0 && failed == 0 ? 0 : 1;
    }

    private boolean survives(Mode mode, Path library) throws IOException {
        Jvm jvm = mode.jvm(Storm.class, Double.toString(seconds), library.toString())
                .flags(
                        "-Xms128m",
                        "-Xmx128m",
                        "-Dwithout=" + without,
                        "-Dinterval=" + interval,
                        Classes.agentFlag(Stresses.class))
                .limit(Duration.ofSeconds(60 + (long) (1.2 * seconds)));
        try {
            Jvm.Result result = jvm.run();
            Matcher summary = SUMMARY.matcher(result.out());
            boolean good = summary.find() && result.exitCode() == 0;
            System.out.println(mode.name() + ": " + (good ? summary.group(1) : result));
            samples += good ? Long.parseLong(summary.group(2)) : 0;
            cycles += good ? Long.parseLong(summary.group(3)) : 0;
            return good;
        } catch (AssertionError crashOrHang) {
            System.out.println(mode.name() + ": " + crashOrHang.getMessage());
            return false;
        }
    }
}
