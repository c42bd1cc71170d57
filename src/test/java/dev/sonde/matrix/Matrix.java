package dev.sonde.matrix;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/matrix}. */
@Command(name = "bin/matrix", description = "Checks the walker under each collector and mode of each JDK.")
public final class Matrix implements Callable<Integer> {
    @Parameters(paramLabel = "JDK", description = "The home of each JDK (default: the build's).")
    private List<Path> jdks = List.of(Jvm.defaultJdk());

    @Option(names = "--corners", description = "Only the modes that differ most from the default.")
    private boolean corners;

    @Option(names = "--only", paramLabel = "REGEX", description = "Only the modes whose flags hold a match.")
    private Pattern only = Pattern.compile("");

    @Option(names = "--seconds", paramLabel = "N", description = "How long each program runs (default: 3).")
    private double seconds = 3;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Matrix()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        System.out.println(Cell.HEADING + " | JDK and flags");
        List<Boolean> results = new ArrayList<>();
        for (Path jdk : jdks) {
            for (Mode mode : Mode.of(jdk, corners)) {
                if (only.matcher(mode.name()).find()) {
                    run(mode, results);
                }
            }
        }
        long passed = results.stream().filter(result -> result).count();
        System.out.println("matrix: " + passed + " passed, " + (results.size() - passed) + " failed");
        return passed > 0 && passed == results.size() ? 0 : 1;
    }

    private void run(Mode mode, List<Boolean> results) {
        if (!mode.isBuiltIn()) {
            System.out.println("not built in | " + mode.name());
            return;
        }
        Jvm.Result result = mode.jvm(Cell.class, Double.toString(seconds))
                .flags("-Xmx256m")
                .limit(Duration.ofSeconds(120 + 30 * (long) seconds))
                .run();
        int figures = result.out().indexOf("cell ");
        System.out.println(
                (figures < 0 ? result : result.out().substring(figures + 5).strip()) + " " + mode.name());
        results.add(result.exitCode() == 0);
    }
}
