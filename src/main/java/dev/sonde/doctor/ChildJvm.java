package dev.sonde.doctor;

import dev.sonde.attach.Connection;
import dev.sonde.attach.RemoteRecording;
import dev.sonde.attach.Targets;
import dev.sonde.config.RecordingConfig;
import dev.sonde.core.LibraryCopy;
import dev.sonde.inspect.Inspection;
import dev.sonde.inspect.Inspector;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A second JVM, for what the doctor cannot try on itself. It ends when its input does. */
final class ChildJvm {
    private static final String REPORT = "child: ";
    private static final String READ = "read";
    private static final String SECRET = "known-argument";
    private static final int TIMEOUT_SECONDS = 30;

    private ChildJvm() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(REPORT + CheckResult.of("", () -> readOwn(SECRET)).detail());
        System.in.readAllBytes();
    }

    private static String readOwn(String argument) {
        Inspection seen = Inspector.inspect(Thread.currentThread(), Inspector.class);
        return seen.text(JshellValueLimit.NONE).contains(argument) ? READ : String.join(" ", seen.notes());
    }

    static List<CheckResult> examine(Path sonde) {
        LibraryCopy library;
        try {
            library = LibraryCopy.make();
        } catch (UnsupportedOperationException _) {
            // The child will say why it has no variables.
            return examine(sonde, List.of());
        }
        try {
            return examine(sonde, List.of("-agentpath:" + library.path()));
        } finally {
            library.delete();
        }
    }

    private static List<CheckResult> examine(Path sonde, List<String> flags) {
        List<String> line = new ArrayList<>(flags);
        line.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", sonde.toString()));
        line.add(ChildJvm.class.getName());
        Process process;
        try {
            process = new ProcessBuilder(line).redirectErrorStream(true).start();
        } catch (IOException e) {
            String cause = "No JVM could be started to try it on: " + e.getMessage();
            return List.of(new CheckResult("locals", false, cause), new CheckResult("attach", false, cause));
        }
        try {
            return List.of(
                    CheckResult.of("locals", () -> locals(process)),
                    CheckResult.of("attach", () -> attach(process, sonde)));
        } finally {
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }

    private static String locals(Process process) {
        String report = CompletableFuture.supplyAsync(() -> process.inputReader()
                        .lines()
                        .filter(line -> line.startsWith(REPORT))
                        .map(line -> line.substring(REPORT.length()))
                        .findFirst()
                        .orElse("A JVM that was started to try it ended at once."))
                .completeOnTimeout("A JVM that was started to try it hung.", TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
        if (!report.equals(READ)) {
            throw new IllegalStateException(report);
        }
        return "Read an argument in a JVM that was started as by run --locals.";
    }

    private static String attach(Process process, Path sonde) {
        try (Connection connection = Connection.open(Targets.find(Long.toString(process.pid())), sonde)) {
            RemoteRecording recording = RemoteRecording.record(connection, List.of(RecordingConfig.of(Metric.CPU)));
            recording.exitsWithin(Duration.ofMillis(50));
            ProfileData profile = recording.stop().getFirst();
            return "Received a " + profile.metric() + " profile from another JVM.";
        }
    }
}
