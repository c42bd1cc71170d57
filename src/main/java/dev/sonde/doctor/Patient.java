package dev.sonde.doctor;

import dev.sonde.attach.Connection;
import dev.sonde.attach.RemoteRecording;
import dev.sonde.attach.Targets;
import dev.sonde.core.LibraryCopy;
import dev.sonde.engine.Request;
import dev.sonde.inspect.Inspection;
import dev.sonde.inspect.Inspector;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Echo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A second JVM, for what the doctor cannot try on itself. It ends when its input does. */
final class Patient {
    private static final String REPORT = "patient: ";
    private static final String READ = "read";
    private static final String SECRET = "known-argument";
    private static final int PATIENCE_SECONDS = 30;

    private Patient() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(REPORT + Finding.of("", () -> readOwn(SECRET)).detail());
        System.in.readAllBytes();
    }

    private static String readOwn(String argument) {
        Inspection seen = Inspector.inspect(Thread.currentThread(), Inspector.class);
        return seen.text(Echo.NONE).contains(argument) ? READ : String.join(" ", seen.notes());
    }

    static List<Finding> examine(Path sonde) {
        LibraryCopy library;
        try {
            library = LibraryCopy.make();
        } catch (UnsupportedOperationException _) {
            // The patient will say why it has no variables.
            return examine(sonde, List.of());
        }
        try {
            return examine(sonde, List.of("-agentpath:" + library.path()));
        } finally {
            library.delete();
        }
    }

    private static List<Finding> examine(Path sonde, List<String> flags) {
        List<String> line = new ArrayList<>(flags);
        line.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        line.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", sonde.toString()));
        line.add(Patient.class.getName());
        Process process;
        try {
            process = new ProcessBuilder(line).redirectErrorStream(true).start();
        } catch (IOException e) {
            String cause = "No JVM could be started to try it on: " + e.getMessage();
            return List.of(new Finding("locals", false, cause), new Finding("attach", false, cause));
        }
        try {
            return List.of(
                    Finding.of("locals", () -> locals(process)), Finding.of("attach", () -> attach(process, sonde)));
        } finally {
            process.destroy();
            process.onExit()
                    .completeOnTimeout(process, PATIENCE_SECONDS, TimeUnit.SECONDS)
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
                .completeOnTimeout("A JVM that was started to try it hung.", PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (!report.equals(READ)) {
            throw new IllegalStateException(report);
        }
        return "Read an argument in a JVM that was started as by run --locals.";
    }

    private static String attach(Process process, Path sonde) {
        try (Connection connection = Connection.open(Targets.find(Long.toString(process.pid())), sonde)) {
            RemoteRecording recording = RemoteRecording.record(connection, List.of(Request.of(Metric.CPU)));
            recording.exitsWithin(Duration.ofMillis(50));
            Dataset profile = recording.stop().getFirst();
            return "Received a " + profile.metric() + " profile from another JVM.";
        }
    }
}
