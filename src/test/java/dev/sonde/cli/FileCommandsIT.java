package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** convert, top and diff. */
@Tag(Obstacle.ANY_SYSTEM)
class FileCommandsIT {
    private static final String BEFORE = "App.main;App.parse 300\nApp.main;App.print 100\n";
    private static final String AFTER = "App.main;App.parse 100\nApp.main;App.print 500\n";

    @TempDir
    Path folder;

    @BeforeEach
    void writeProfiles() throws IOException {
        Files.writeString(folder.resolve("a.folded"), BEFORE);
        Files.writeString(folder.resolve("b.folded"), AFTER);
    }

    private Jvm sonde(String arguments) {
        return Host.sonde(arguments.split(" ")).in(folder);
    }

    @Test
    void convertMergesItsInputsAndKeepsTheFileThatItReplaces() throws IOException {
        Files.writeString(folder.resolve("all.html"), "earlier");

        sonde("convert a.folded b.folded all.html -e alloc").run().succeeded();

        Profile all = Profile.read(folder.resolve("all.html"));
        assertThat(all.metric()).isEqualTo(Metric.ALLOC);
        assertThat(all.total()).isEqualTo(1000);
        assertThat(all.share("App.parse")).isEqualTo(0.4);
        assertThat(folder.resolve("all.html~")).hasContent("earlier");
    }

    @Test
    void theFlagsNarrowAProfileAndAskForTables() {
        assertThat(sonde("convert -I App.main -X *print --hide App.main a.folded -")
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("App.parse 300\n");
        assertThat(sonde("top --callees App.main -n 1 --lines a.folded")
                        .run()
                        .succeeded()
                        .out())
                .containsSubsequence("Hottest lines", "Callees of App.main", "App.parse", "(1 more)");

        Jvm.Result none = sonde("diff -I App.prase a.folded b.folded").run();
        assertThat(none.exitCode()).isEqualTo(1);
        assertThat(none.err()).contains("App.prase", "The nearest are: App.parse");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It needs bash")
    void convertWorksInAPipeAndWarnsOfDamage() {
        Jvm.Result result = sonde("convert - -")
                .under("bash", "-c", "cat | \"$@\"", "bash")
                .input(BEFORE + "App.main;App.pr")
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo(BEFORE);
        assertThat(result.err()).startsWith("sonde: warning: ").contains("line 3");
    }

    @Test
    void topPrintsTheHottestMethodFirst() {
        assertThat(sonde("top -").input(AFTER).run().succeeded().out())
                .containsSubsequence("83.3%", "App.print", "16.7%", "App.parse");
    }

    @Test
    void diffPrintsTheChangeAndSavesItsGraph() {
        Jvm.Result result = sonde("diff a.folded b.folded -f change.html").run().succeeded();

        assertThat(result.out()).contains("App.print", "25.0%", "83.3%");
        assertThat(result.file("change.html")).contains("<html", "parse");
    }

    @Test
    void aForgottenOutputCostsNoProfile() {
        assertRefused("convert a.folded b.folded", 2, "--force");
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "convert a.folded ./a.folded, 2, both an input",
        "convert a.folded - -o svg, 2, pprof",
        "convert a.folded gone.jfr out.html, 1, gone.jfr",
        "diff a.folded b.folded -f b.folded, 2, .html",
        "top gone.html, 1, no such file",
        "attach -d soon, 2, soon"
    })
    void aBadCommandLineGetsOneLineAndChangesNoFile(String arguments, int exitCode, String hint) {
        assertRefused(arguments, exitCode, hint);
    }

    private void assertRefused(String arguments, int exitCode, String hint) {
        Jvm.Result result = sonde(arguments).run();

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.err()).startsWith("sonde: ").contains(hint).hasLineCount(1);
        assertThat(folder.toFile().list()).hasSize(2);
        assertThat(result.file("a.folded") + result.file("b.folded")).isEqualTo(BEFORE + AFTER);
    }

    @Test
    @Tag("long")
    void aClosedPipeIsNoFailureButAFullDiskIs() {
        String large = IntStream.range(0, 20_000)
                .mapToObj(i -> "App.main;App.step" + i + " 1\n")
                .collect(Collectors.joining());

        Jvm.Result closed = sonde("convert - -")
                .under("bash", "-c", "set -o pipefail; \"$@\" | head -n 1", "bash")
                .input(large)
                .run();
        Jvm.Result full = sonde("convert a.folded -")
                .under("bash", "-c", "\"$@\" >/dev/full", "bash")
                .run();

        assertThat(closed.succeeded().err()).isEmpty();
        assertThat(full.exitCode()).isEqualTo(1);
        assertThat(full.err()).contains("Cannot write to standard output").hasLineCount(1);
    }
}
