package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Resident;

/** All of these visit the same JVM, one after another. */
@Tag(Obstacle.ANY_SYSTEM)
class AttachIT {
    private static final String NAME = "app " + UUID.randomUUID();

    private static Host host;

    @BeforeAll
    static void start() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Resident.class.getName());
        manifest.getMainAttributes()
                .put(Attributes.Name.CLASS_PATH, Jvm.testClasses().toUri().toString());
        Path jar = Scratch.folder().resolve(NAME + ".jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        host = new Host(Jvm.bare("-jar", jar.toString(), "\033[31m"));
    }

    @AfterAll
    static void theProgramNoticedNothing() throws IOException {
        try (Host ending = host) {
            ending.endsUndisturbed();
        }
    }

    @Test
    void itSavesEachMetricOfAJvmThatIsChosenByName() {
        Jvm.Result result = Host.sonde(
                        "attach",
                        "-e",
                        "cpu:1ms,alloc:16k",
                        "-d",
                        Obstacle.isAbsent() ? "700ms" : "5s",
                        "-f",
                        "%p.html",
                        NAME)
                .run()
                .succeeded();

        assertThat(result.out()).contains("CPU profile", "Allocation profile");
        assertThat(result.err()).contains(host.pid()).doesNotContain("\r", "\033");
        assertThat(Profile.read(result.folder().resolve(host.pid() + "-cpu.html"))
                        .share("Resident.serve"))
                .isPositive();
        assertThat(Profile.read(result.folder().resolve(host.pid() + "-alloc.html"))
                        .share("Resident.allocate"))
                .isGreaterThan(0.5);
    }

    @Test
    void aDashSendsTheProfileAloneToStandardOutput() {
        Jvm.Result result = Host.sonde(
                        "attach", "-e", "wall", "-t", "-d", Obstacle.isAbsent() ? "0.5" : "3", "-f", "-", host.pid())
                .run()
                .succeeded();

        assertThat(result.out()).contains("[main];workloads.Resident.main;" + Host.WORK);
        assertThat(result.out().lines()).allMatch(line -> line.matches("\\[.+ \\d+") && !line.startsWith("[sonde-"));
        assertThat(result.folder()).isEmptyDirectory();
    }

    @Test
    void inspectPrintsTheChosenThreads() {
        String out = Host.sonde("inspect", "-t", "main", "-t", "gu*", host.pid())
                .run()
                .succeeded()
                .out();

        assertThat(out.lines().filter(line -> line.startsWith("\""))).hasSize(2);
        assertThat(out)
                .containsSubsequence("\"main\"", "Resident.main", "\"guest", " virtual WAITING", "Resident.rest")
                .containsOnlyOnce(Obstacle.isAbsent() ? "--locals" : "No variables.")
                .doesNotContain("\033");
    }

    @Test
    void withoutAPidItListsTheJvms() {
        assertThat(Host.sonde("attach").run().succeeded().out())
                .containsPattern("(?m)^ *" + host.pid() + " +2\\d  (/|\\w:\\\\)")
                .doesNotContain("\033");
    }

    @Test
    void aFileThatCannotBeWrittenIsRefusedBeforeTheRecording() {
        Jvm.Result result =
                Host.sonde("attach", "-f", "missing/out.html", host.pid()).run();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("missing").hasLineCount(1);
    }
}
