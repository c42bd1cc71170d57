package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.io.Windows;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag(Obstacle.ANY_SYSTEM)
class RunIT {
    private static Jvm run(Jvm program, String... flags) {
        return Jvm.sonde("run").with(flags).with("--").with(line(program));
    }

    private static String[] line(Jvm program) {
        return program.commandLine().toArray(String[]::new);
    }

    @Test
    void itPrintsTheHottestMethodsAndLeavesAFlameGraph() {
        Jvm.Result result = run(Guest.jvm("return")).run().succeeded();

        assertThat(result.out()).isEqualTo("worked\n");
        assertThat(result.err()).contains("Inlined").endsWith("sonde.html\n").doesNotContain("WARNING");
        assertThat(result.file("sonde.html")).contains("Inlined");
    }

    @Test
    void theProgramGetsItsInputAndArgumentsUnchanged(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("list"), "expanded");

        Jvm.Result result = Jvm.sonde("run")
                .with(line(Guest.jvm("echo", "-f", "two words", "", "@list", "--", "--help")))
                .with("*", "say \"so\"", "\"a\\\"", "b c\\")
                .in(folder)
                .input("typed\n")
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("worked\ntyped\n");
        assertThat(result.err())
                .startsWith("[echo, -f, two words, , @list, --, --help, *, say \"so\", \"a\\\", b c\\]\n");
    }

    @Test
    void flagsBecomeTheAgentsOptions() {
        Jvm.Result result = run(Guest.jvm("flags"), "-i", "1ms", "-t", "--depth", "2", "-f", "out.collapsed")
                .run()
                .succeeded();

        assertThat(result.out()).contains("interval=1ms", "-XX:+DebugNonSafepoints");
        assertThat(result.file("out.collapsed")).contains("[main];[truncated];");
    }

    @ParameterizedTest
    @CsvSource({"exit, 7", "throw, 1"})
    void theProgramsExitCodeIsPassedOn(String ending, int exitCode) {
        Jvm.Result result =
                run(Guest.jvm(ending), "-e", "cpu:1ms,file=out.collapsed").run();

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.file("out.collapsed")).contains(Guest.WORK);
    }

    @Test
    void anOldProfileDoesNotPassForThatOfAProgramThatHalted(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("sonde.html"), "old");

        Jvm.Result result = run(Guest.jvm("halt")).in(folder).run();

        assertThat(result.exitCode()).isEqualTo(9);
        assertThat(result.err()).contains("sonde.html was not written");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It sends signals by setsid and GNU env")
    void ctrlCEndsTheProgramAndLeavesItsProfile() throws Exception {
        Jvm.Result result = Signals.toProcessGroup("INT", run(Guest.jvm("wait"), "-f", "out.collapsed"));

        assertThat(result.exitCode()).isEqualTo(130);
        assertThat(result.file("out.collapsed")).contains(Guest.WORK);
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It sends signals by setsid and GNU env")
    @Tag("long")
    void aSignalToTheCommandAloneEndsTheProgramAndLeavesItsProfile(String signal, int exitCode) throws Exception {
        Jvm.Result result = Signals.toProcess(signal, run(Guest.jvm("wait"), "-f", "out.collapsed"));

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.file("out.collapsed")).contains(Guest.WORK);
    }

    @Test
    void pathsMayHoldSpacesCommasAndEqualsSigns(@TempDir Path temp) throws Exception {
        Path folder = Files.createDirectory(temp.resolve("a b,c=d,,threads"));
        Path jar = Files.copy(Jvm.jar(), folder.resolve("sonde.jar"));
        Path file = folder.resolve("e, f=g.collapsed");

        Jvm.bare("-jar", jar.toString(), "run", "-f", file.toString(), "--")
                .with(line(Guest.jvm("return")))
                .run()
                .succeeded();

        assertThat(file).content().contains(Guest.WORK);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run -e heat -- java             | cpu",
                "run -i soon -- java             | soon",
                "run -f missing/out.html -- java | missing",
                "run --colour -- java            | --depth",
                "run                             | java -jar app.jar",
                "run -- no-such-command          | no command no-such-command",
                "walk                            | run"
            })
    void aBadCommandLineIsRefusedBeforeAnythingRuns(String arguments, String hint) {
        String typed = Windows.isRunning() ? arguments.replace("sh -c", "cmd /c") : arguments;
        Jvm.Result result = Jvm.sonde(typed.split(" ")).run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).startsWith("sonde: ").contains(hint).doesNotContain("Exception");
        assertThat(result.err().lines()).hasSizeBetween(1, 2);
        assertThat(result.folder()).isEmptyDirectory();
    }

    @Test
    void helpGivesExamples() {
        assertThat(Jvm.sonde("--help").run().succeeded().out()).contains("run", "Examples:", "-javaagent:");
        assertThat(Jvm.sonde("run", "--help").run().succeeded().out()).contains("--interval", "run -i 1ms");
    }

    @Test
    void theVersionIsTheJars() {
        assertThat(Jvm.sonde("--version").run().succeeded().out()).matches("Sonde \\d+\\.\\d+\\.\\d+\\S*\n");
    }
}
