package dev.sonde.matrix;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/matrix}. */
@Command(name = "bin/matrix", description = "Checks the walker under each collector and mode of each JDK.")
public final class Matrix implements Callable<Integer> {
    private record Mode(String flags, int firstJdk, int lastJdk, boolean corner) {}

    private static final List<Mode> MODES = List.of(
            new Mode("-XX:+UseG1GC", 22, 99, false),
            new Mode("-XX:+UseZGC", 22, 99, true),
            new Mode("-XX:+UseZGC -XX:+ZGenerational", 22, 22, true),
            new Mode("-XX:+UseZGC -XX:-ZGenerational", 23, 23, false),
            new Mode("-XX:+UseSerialGC", 22, 99, false),
            new Mode("-XX:+UseParallelGC", 22, 99, false),
            new Mode("-XX:+UseShenandoahGC", 22, 99, true),
            new Mode("-Xint", 22, 99, true),
            new Mode("-XX:TieredStopAtLevel=1", 22, 99, true),
            new Mode("-XX:+UnlockExperimentalVMOptions -XX:+UseCompactObjectHeaders", 24, 99, true));

    @Parameters(paramLabel = "JDK", description = "The home of each JDK (default: the build's).")
    private List<Path> jdks = List.of(Jvm.defaultJdk());

    @Option(names = "--corners", description = "Only the modes that differ most from the default.")
    private boolean corners;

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
            int version = version(jdk);
            for (Mode mode : MODES) {
                if (version >= mode.firstJdk && version <= mode.lastJdk && (mode.corner || !corners)) {
                    run(jdk, version + " " + mode.flags, mode.flags.split(" ", -1), results);
                }
            }
        }
        long passed = results.stream().filter(result -> result).count();
        System.out.println("matrix: " + passed + " passed, " + (results.size() - passed) + " failed");
        return passed > 0 && passed == results.size() ? 0 : 1;
    }

    private static int version(Path jdk) throws IOException {
        return Integer.parseInt(
                Files.readString(jdk.resolve("release")).replaceAll("(?s).*JAVA_VERSION=\"(\\d+).*", "$1"));
    }

    private void run(Path jdk, String name, String[] flags, List<Boolean> results) {
        if (Jvm.bare("-version").jdk(jdk).flags(flags).run().exitCode() != 0) {
            System.out.println("not built in | " + name);
            return;
        }
        Jvm.Result result = Jvm.of(Cell.class, Double.toString(seconds))
                .jdk(jdk)
                .flags(flags)
                .flags("-Xmx256m")
                .limit(Duration.ofSeconds(120 + 10 * (long) seconds))
                .run();
        int figures = result.out().indexOf("cell ");
        System.out.println(
                (figures < 0 ? result : result.out().substring(figures + 5).strip()) + " " + name);
        results.add(result.exitCode() == 0);
    }
}
