package dev.sonde.matrix;

import dev.sonde.Sonde;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/layout-faults}. Each JVM finds a faulty copy of the layout before the real one. */
@Command(
        name = "bin/layout-faults",
        description =
                "Renames and moves each entry of the layout in turn. No JVM may crash, or call a wrong stack exact.")
public final class LayoutFaults implements Callable<Integer> {
    private static final String LAYOUT = "dev/sonde/vm/hotspot/layout.txt";

    private record Fault(String name, String layout) {}

    @Parameters(paramLabel = "JDK", description = "The home of each JDK (default: the build's).")
    private List<Path> jdks = List.of(Jvm.defaultJdk());

    @Option(names = "--every", paramLabel = "N", description = "Try only each Nth fault (default: 1).")
    private int every = 1;

    @Option(names = "--only", paramLabel = "REGEX", description = "Try only the faults whose name holds a match.")
    private Pattern only = Pattern.compile("");

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new LayoutFaults()).execute(arguments));
    }

    private static List<Fault> faults() throws IOException {
        String layout;
        try (InputStream in = Sonde.class.getResourceAsStream('/' + LAYOUT)) {
            layout = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
        List<Fault> faults = new ArrayList<>();
        for (String name : layout.lines()
                .filter(line -> line.matches("[a-z].*"))
                .map(line -> line.split(" ", 2)[0])
                .distinct()
                .toList()) {
            String row = "(?m)^(" + name + " +\\S+ +)";
            // A link is Sonde's own, so no VM can change it.
            if (name.startsWith("link_")) {
                continue;
            }
            // The VM's own word is what may be wrong, so the move comes before the row follows it.
            faults.add(new Fault(name + " moved", layout.replaceAll(row + "(?!-1$)(.*?)( ->.*)?$", "$1$2 8$3")));
            faults.add(new Fault(name + " renamed", layout.replaceAll(row + "(.*?\\w(::|#)\\w)", "$1$2renamed")));
        }
        faults.removeIf(fault -> fault.layout.equals(layout));
        return faults;
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        List<Fault> faults = faults().stream()
                .filter(fault -> only.matcher(fault.name).find())
                .toList();
        int failed = 0;
        List<Future<String>> results = new ArrayList<>();
        try (ExecutorService pool =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            for (Path jdk : jdks) {
                for (int i = 0; i < faults.size(); i += every) {
                    Fault fault = faults.get(i);
                    results.add(pool.submit(() -> "%-36s%s".formatted(fault.name, run(jdk, fault))));
                }
            }
            for (Future<String> result : results) {
                System.out.println(result.get());
                failed += result.get().contains("FAILED") ? 1 : 0;
            }
        }
        System.out.println("layout: " + (results.size() - failed) + " passed, " + failed + " failed");
        return failed == 0 && !results.isEmpty() ? 0 : 1;
    }

    private static String run(Path jdk, Fault fault) throws IOException {
        Path shadow = Scratch.folder();
        Files.createDirectories(shadow.resolve(LAYOUT).getParent());
        Files.writeString(shadow.resolve(LAYOUT), fault.layout);
        try {
            Jvm.Result result = Jvm.bare(
                            "-cp", shadow + File.pathSeparator + Jvm.classPath(), KnownAnswers.class.getName())
                    .flags("--enable-native-access=ALL-UNNAMED", "-Xmx64m", "-XX:TieredStopAtLevel=1")
                    .jdk(jdk)
                    .run();
            return result.exitCode() == 0 ? result.out().strip() : "FAILED " + result;
        } catch (AssertionError crashOrHang) {
            return "FAILED " + crashOrHang.getMessage();
        }
    }
}
