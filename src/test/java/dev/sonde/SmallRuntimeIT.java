package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Tenant;

/** A runtime that jlink makes of Sonde and what it requires. */
@Tag("long")
class SmallRuntimeIT {
    private static final Path RUNTIME = Scratch.folder().resolve("runtime");

    private final Path folder = Scratch.folder();

    @BeforeAll
    static void link() {
        Jvm.Result result = Jvm.bare("-m", "jdk.jlink/jdk.tools.jlink.internal.Main", "--add-modules=dev.sonde")
                .with("--module-path=" + Jvm.jar(), "--output=" + RUNTIME)
                .flags("-XX:TieredStopAtLevel=1")
                .run();
        assumeFalse(result.out().contains("has been modified"), "Not run: jlink refuses this JDK: " + result.out());
        result.succeeded();
    }

    private Jvm.Result java(String... arguments) {
        return Jvm.bare(arguments)
                .flags("--enable-native-access=dev.sonde", "--add-modules=dev.sonde")
                .jdk(RUNTIME)
                .in(folder)
                .run();
    }

    private Jvm.Result sonde(String... arguments) {
        return Jvm.bare("-m", "dev.sonde")
                .with(arguments)
                .jdk(RUNTIME)
                .in(folder)
                .run();
    }

    @Test
    void itHoldsNothingButTheBaseModule() {
        assertThat(java("--list-modules").out().lines().map(line -> line.replaceAll("@.*", "")))
                .containsExactly("dev.sonde", "java.base");
    }

    @Test
    void aProgramProfilesItselfAndTheCommandReadsWhatItSaved() {
        String classes = Jvm.testClasses().toString();

        Jvm.Result result = java("-cp", classes, Tenant.class.getName(), "cpu", "wall", "alloc:16k", "engine=portable");

        assertThat(result.succeeded().out())
                .contains("cpu is right", "wall is right", "alloc:16k is right", "Sonde's own walker")
                .containsPattern("portable is refused: .*java.management");
        sonde("convert", "cpu.jfr", "converted.pb.gz").succeeded();
        assertThat(sonde("top", "converted.pb.gz").succeeded().out()).contains("Tenant.work");
        assertThat(sonde("diff", "cpu.html", "cpu.collapsed").succeeded().out()).contains("profiles compared");
    }

    @Test
    void aCommandThatNeedsTheJarSaysSo() {
        Jvm.Result result = sonde("run", "--", RUNTIME.resolve("bin/java").toString(), "-version");

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err())
                .contains("runtime image", "java -jar sonde.jar")
                .doesNotContain("\tat ");
    }
}
