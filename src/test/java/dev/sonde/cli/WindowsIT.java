package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.io.Windows;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Scratch;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only Windows asks of the command. */
@Tag(Obstacle.ANY_SYSTEM)
@EnabledOnOs(OS.WINDOWS)
class WindowsIT {
    private static final String STACKS = "App.main 1\n";

    private final Path folder = Scratch.folder();

    /** A letter beyond ASCII that this system's code page has, since no other reaches a JVM's command line. */
    private static String letter() {
        Charset codePage = Charset.forName(System.getProperty("native.encoding"));
        String letter = new String(new byte[] {(byte) 0xE9, (byte) 0xE9}, codePage);
        return letter.replace('\uFFFD', '\u00E9');
    }

    @Test
    void runFindsJavaOnAPathWithQuotedAndInvalidEntries() throws IOException {
        Files.writeString(folder.resolve("java"), "#!/bin/sh");
        String path = "C:\\what?;" + folder + ";\"" + Jvm.defaultJdk().resolve("bin") + '"';

        Jvm.Result result = Jvm.sonde("run", "--", "JAVA", "-cp", "lib\\*;" + Jvm.testClasses())
                .with(Guest.class.getName(), "return")
                .variable("PATH", path)
                .run()
                .succeeded();

        assertThat(result.file("sonde.html")).contains("Inlined");
    }

    @Test
    void aFilesNameMayGoBeyondAscii() {
        Path file = folder.resolve(letter() + ".collapsed");

        Jvm.sonde("run", "-f", file.toString(), "--")
                .with(Guest.jvm("return").commandLine().toArray(String[]::new))
                .run()
                .succeeded();

        assertThat(file).content().contains(Guest.WORK);
    }

    @ParameterizedTest
    @CsvSource({
        "nul.html, device",
        "Com1.a.html, device",
        "ab:c.html, Illegal char",
        "a?.html, Illegal char",
        "a.html., .jfr"
    })
    void aNameThatWindowsForbidsIsRefused(String name, String hint) throws IOException {
        Files.writeString(folder.resolve("in.collapsed"), STACKS);

        Jvm.Result result =
                Jvm.sonde("convert", "in.collapsed", name).in(folder).run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).startsWith("sonde: ").contains(hint).doesNotContain("Exception");
        assertThat(folder.toFile().list()).containsExactly("in.collapsed");
    }

    @Test
    void aFileThatAnotherProgramHasOpenStaysAsItIs() throws IOException {
        Files.writeString(folder.resolve("in.collapsed"), STACKS);
        Path held = Files.writeString(folder.resolve("out.html"), "old");

        try (InputStream _ = new FileInputStream(held.toFile())) {
            Jvm.Result result =
                    Jvm.sonde("convert", "in.collapsed", "out.html").in(folder).run();

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err()).contains("Close any program that has it open");
        }
        assertThat(held).hasContent("old");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in.collapsed", "out.html");
    }

    @Test
    @Timeout(60)
    void aClosedPipeIsNoFailure() throws IOException, InterruptedException {
        Path large = Files.write(
                folder.resolve("in.collapsed"),
                IntStream.range(0, 20_000).mapToObj(i -> "App.step" + i + " 1").toList());

        Process convert = Windows.process(
                        Jvm.sonde("convert", large.toString(), "-").commandLine())
                .start();
        convert.getInputStream().close();

        assertThat(convert.errorReader().lines()).isEmpty();
        assertThat(convert.waitFor()).isZero();
    }

    @Test
    void anAttachDeletesWhatAnEndedTargetKeptOpenInAnyTemporaryFolder() throws IOException {
        File temporary = Files.createDirectory(folder.resolve(letter() + " b")).toFile();
        for (int round = 0; round < 2; round++) {
            try (Host host = new Host(Host.plain())) {
                Jvm.Result result = Host.sonde("attach", "-e", "wall", "-d", "3", host.pid())
                        .flags("-Djava.io.tmpdir=" + temporary)
                        .run()
                        .succeeded();

                assertThat(Profile.read(result.folder().resolve("sonde.html")).share(Host.WORK))
                        .isPositive();
                assertThat(temporary.list()).singleElement().asString().contains("-" + host.pid() + "-");
                host.endsUndisturbed();
            }
        }
    }

    @Test
    void theDoctorSamplesAndAttaches() {
        assertThat(Jvm.sonde("doctor").run().succeeded().out())
                .contains(System.getProperty("os.name"))
                .contains("portable", "Received a cpu profile from another JVM.")
                .doesNotContain("Exception");
    }
}
