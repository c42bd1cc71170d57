package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sonde.codec.otlp.LoopbackCollector;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An agent that is left in a JVM's options stops no program for what is not its own option. */
class InheritedAgentIT {
    private static List<Path> oldJdks() throws IOException {
        try (Stream<Path> homes = Files.list(Path.of("/usr/lib/jvm"))) {
            return homes.filter(home -> Files.exists(home.resolve("release")) && !Files.isSymbolicLink(home))
                    .filter(home ->
                            Scratch.read(home.resolve("release")).matches("(?s).*JAVA_VERSION=\"(1\\d?|2[01])[.\"].*"))
                    .toList();
        }
    }

    @Test
    void anOldJavaPrintsOneLineAndRuns() throws IOException {
        assumeFalse(
                !Files.isDirectory(Path.of("/usr/lib/jvm")) || oldJdks().isEmpty(), "No Java before 22 is installed.");
        Path folder = Scratch.folder();
        Path source = Files.writeString(
                folder.resolve("Old.java"),
                "public class Old { public static void main(String[] a) { System.out.println(\"ran\"); } }");
        ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "--release=8", "-Xlint:-options", source.toString());
        for (Path jdk : oldJdks()) {
            Jvm.Result result = Jvm.bare("-cp", folder.toString(), "Old")
                    .jdk(jdk)
                    .under("env", "JAVA_TOOL_OPTIONS=-javaagent:" + Jvm.jar() + "=cpu,file=out.html")
                    .run()
                    .succeeded();

            assertThat(result.out()).isEqualTo("ran\n");
            assertThat(result.err().lines().filter(line -> !line.startsWith("Picked up")))
                    .singleElement()
                    .asString()
                    .contains("Java 22 or newer", "runs unprofiled");
        }
    }

    @Test
    void malformedVariablesOfOpenTelemetryAreReportedAndIgnored() throws IOException {
        try (LoopbackCollector collector = new LoopbackCollector()) {
            Jvm.Result result = Guest.jvm("return")
                    .agent("otlp=" + collector.address())
                    .flags("--enable-native-access=ALL-UNNAMED")
                    .under("env", "OTEL_RESOURCE_ATTRIBUTES=region=north,100%", "OTEL_EXPORTER_OTLP_HEADERS=s3cret")
                    .run()
                    .succeeded();

            assertThat(result.out()).isEqualTo("worked\n");
            assertThat(result.err())
                    .contains("OTEL_RESOURCE_ATTRIBUTES must be", "OTEL_EXPORTER_OTLP_HEADERS must be", "is ignored")
                    .doesNotContain("s3cret");
            assertThat(collector.received()).hasSize(1);
        }
    }

    @Test
    void aMetricThatThisJvmCannotGiveStopsOnlyAProgramThatWasRunForIt() {
        Jvm guest = Guest.jvm("return").flags("-Dos.arch=riscv64");
        Jvm.Result run = Jvm.sonde("run", "-e", "live", "--")
                .with(guest.commandLine().toArray(String[]::new))
                .run();
        Jvm.Result inherited = guest.agent("live").run().succeeded();

        assertThat(inherited.out()).isEqualTo("worked\n");
        assertThat(inherited.err()).contains("cannot sample live", "runs unprofiled");
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
    }
}
