package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.agent.Agent;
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
import workloads.Leak;

class AgentIT {
    private static Jvm guest(String options, String... arguments) {
        return Guest.jvm(arguments).agent(options).flags("--enable-native-access=ALL-UNNAMED");
    }

    @Test
    @Tag(Obstacle.API)
    void withoutOptionsItPrintsTheHottestMethodsAndLeavesStandardOutputToTheProgram() {
        Jvm.Result result = guest("", "redirect").run().succeeded();

        assertThat(result.out()).isEqualTo("worked\n");
        assertThat(result.err()).contains("Inlined");
        assertThat(result.folder()).isEmptyDirectory();
    }

    @Test
    @Tag(Obstacle.API)
    void withAFileItPrintsOnlyThePath() {
        Jvm.Result result =
                guest("cpu:1ms,threads,file=out.collapsed", "return").run().succeeded();

        assertThat(result.err()).isEqualTo("sonde: wrote " + result.folder().resolve("out.collapsed") + "\n");
        assertThat(result.file("out.collapsed")).contains("[main];dev.sonde.cli.Guest.main;" + Guest.WORK);
    }

    @Test
    @Tag(Obstacle.API)
    void severalMetricsGoToAFileEachUnlessTheFormatHoldsSeveral() {
        Jvm.Result apart = Jvm.of(Leak.class, "0.5")
                .agent("cpu:1ms,alloc,lock,file=out.collapsed")
                .run();
        Jvm.Result together = guest(Obstacle.isAbsent() ? "cpu,live:1k,file=out.txt" : "cpu,wall,file=out.txt", "flags")
                .run();

        assertThat(apart.succeeded().file("out-cpu.collapsed")).contains("Leak.main");
        assertThat(apart.file("out-alloc.collapsed")).contains("Leak.garbage;byte[] ");
        assertThat(apart.file("out-lock.collapsed")).doesNotContain("Leak.garbage");
        assertThat(together.succeeded().file("out.txt"))
                .contains("CPU profile: ", Obstacle.isAbsent() ? "Live profile: " : "Wall profile: ");
    }

    @ParameterizedTest
    @CsvSource({"exit, 7", "throw, 1"})
    @Tag(Obstacle.API)
    void theProfileIsWrittenWhenTheProgramEndsAbruptly(String ending, int exitCode) {
        Jvm.Result result = guest("file=out.collapsed", ending).run();

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.file("out.collapsed")).contains(Guest.WORK);
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    @Tag(Obstacle.API)
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It sends signals by setsid and GNU env")
    void theProfileIsWrittenOnASignal(String signal, int exitCode) throws Exception {
        Jvm.Result result = Signals.toProcess(signal, guest("file=out.collapsed", "wait"));

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.file("out.collapsed")).contains(Guest.WORK);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "heat                  | cpu",
                "cpu,colour=red        | threads",
                "cpu,scope=task        | whole JVM",
                "file=out.png          | .collapsed",
                "file=missing/out.html | missing"
            })
    void badOptionsAreRefusedBeforeTheProgramRuns(String options, String hint) {
        Jvm.Result result = guest(options, "return").run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("sonde: ").contains(hint).doesNotContain("Exception");
        assertThat(result.err().lines()).hasSizeBetween(1, 2);
    }

    @Test
    @Tag(Obstacle.API)
    void aProfileThatCannotBeSavedGoesToATemporaryFile(@TempDir Path temp) throws Exception {
        Path doomed = Files.createDirectory(temp.resolve("doomed"));

        Jvm.Result result = guest("file=" + doomed.resolve("out.collapsed"), "delete", doomed.toString())
                .flags("-Djava.io.tmpdir=" + temp)
                .run()
                .succeeded();

        Path rescued = Path.of(result.err().lines().toList().getLast().replace("sonde: wrote ", ""));
        assertThat(result.err()).contains(doomed.toString());
        assertThat(rescued).startsWith(temp).content().contains(Guest.WORK);
    }

    @Test
    void theAgentDoesNotLoadTheCommandLineParser() {
        Jvm.Result result = guest("file=out.html", "return")
                .flags("-Xlog:class+load:file=classes.log")
                .run()
                .succeeded();

        assertThat(result.file("classes.log")).contains(Agent.class.getName()).doesNotContain("picocli");
    }
}
