package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sonde.Profile;
import dev.sonde.codec.Formats;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest {
    @TempDir
    Path folder;

    @Test
    void aCollapsedCountIsThatManySamplesOfTenMilliseconds() throws IOException {
        Profile profile = Profile.read(file("a.App.main;a.App.work 3\n[truncated];read 1\nidle 0\n"), Metric.CPU);

        assertThat(profile.total()).isEqualTo(40 * MS);
        assertThat(profile.share("App")).isEqualTo(0.75);
        assertThat(profile.trust().exact()).isEqualTo(3);
        assertThat(profile.trust().partial()).isEqualTo(1);
    }

    @Test
    void onlyNamesThatLookLikeJavaHaveAClass() throws IOException {
        Profile profile = Profile.read(file("[pool.worker];a.B$C.<init>;libc.so;VM::run;inflate.part.0 1"));

        assertThat(profile.samples().findFirst().orElseThrow().frames().reversed())
                .extracting(CallFrame::className, CallFrame::methodName, CallFrame::kind)
                .containsExactly(
                        tuple("", "[pool.worker]", Kind.STUB),
                        tuple("a.B$C", "<init>", Kind.COMPILED),
                        tuple("", "libc.so", Kind.NATIVE),
                        tuple("", "VM::run", Kind.NATIVE),
                        tuple("", "inflate.part.0", Kind.NATIVE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void collapsedTextMayBeUntidy(String charset) throws IOException {
        String text = "\uFEFF<main>;café 2 go  3 \r\n\r\n  <main>;rest;\t1";
        Profile profile = Profile.read(Files.writeString(folder.resolve("a.html"), text, Charset.forName(charset)));

        assertThat(profile.share("<main>")).isEqualTo(1);
        assertThat(profile.selfShare("café 2 go")).isEqualTo(0.75);
        assertThat(profile.selfShare("rest")).isEqualTo(0.25);
    }

    @Test
    void aPageOpensUnderAnyNameAndWithWindowsLineEnds() throws IOException {
        assertThat(Profile.read(file(page().replace("\n", "\r\n"))).total()).isEqualTo(MS);
    }

    @ParameterizedTest
    @CsvSource({
        "a;b, expected frames",
        "a;b 1.5.1, 'a;b 1.5.1'",
        "a;b -1, a number",
        "; 1, expected frames",
        "a 9223372036854775807, too large",
        "a 99999999999999999999, too large"
    })
    void aBadCollapsedLineIsNamedAndTheOthersAreKept(String line, String cause) throws IOException {
        Path file = file("a 1\n\n" + line + "\na;c 2\n");

        assertKept(file, 30 * MS, "line 3: ", cause);
    }

    @Test
    void bytesThatAreNotTextAreNamedByLine() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin"), "a 1\ncafé 1\n", ISO_8859_1);

        assertKept(latin, 20 * MS, "line 2: ", "UTF-8");
        assertRefused(file("PK\3\4\0\0"), "line 1: ", "collapsed text");
    }

    @Test
    void theNamesOfOtherToolsAreUnderstood() throws IOException {
        Profile profile = Profile.read(file("# made by hand\n"
                + "java/lang/Thread.run_[0];a/B$$Lambda.0x00007f0a.run_[j];a/B.go(La/C|)V:12_[i];a/B:::old;"
                + "/usr/lib/libc.so.6;ns::f;vfs_read_[k] 7"));

        assertThat(profile.samples().findFirst().orElseThrow().frames().reversed())
                .extracting(CallFrame::name, CallFrame::descriptor, CallFrame::line, CallFrame::kind)
                .containsExactly(
                        tuple("java.lang.Thread.run", "", -1, Kind.INTERPRETED),
                        tuple("a.B$$Lambda.run", "", -1, Kind.COMPILED),
                        tuple("a.B.go", "(La/C;)V", 12, Kind.INLINED),
                        tuple("a.B.old", "", -1, Kind.COMPILED),
                        tuple("/usr/lib/libc.so.6", "", -1, Kind.NATIVE),
                        tuple("ns::f", "", -1, Kind.NATIVE),
                        tuple("vfs_read", "", -1, Kind.KERNEL));
        assertThat(profile.toString()).doesNotContain("Warning");
    }

    @Test
    void allocationsAreInBytesAndEndInTheirClass() throws IOException {
        Profile profile = Profile.read(file("a.B.c;byte[]_[i] 300\na.B.c;java.lang.String_[k] 100"), Metric.ALLOC);

        assertThat(profile.total()).isEqualTo(400);
        assertThat(profile.selfShare("String")).isEqualTo(0.25);
        assertThat(profile.samples())
                .allMatch(sample -> sample.frames().getFirst().kind() == Kind.TYPE);
    }

    @Test
    void countsThatCanOnlyBeNanosecondsAreTakenAsSuch() throws IOException {
        assertThat(Profile.read(file("a 999999999999999")).total()).isEqualTo(999_999_999_999_999L);
    }

    @Test
    void gzipIsTakenOffEvenIfJoinedAndWhatPrecedesACutIsKept() throws IOException {
        String text =
                IntStream.range(0, 5000).mapToObj(i -> "main;f" + i + " 1\n").collect(joining());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int member = 0; member < 2; member++) {
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(text.getBytes(ISO_8859_1));
            }
        }
        Path file = Files.write(folder.resolve("A.FOLDED.GZ"), bytes.toByteArray());
        assertThat(Profile.read(file).trust().samples()).isEqualTo(10_000);

        Profile cut = Profile.read(Files.write(file, Arrays.copyOf(bytes.toByteArray(), bytes.size() * 3 / 4)));
        assertThat(cut.trust().samples()).isBetween(5000L, 9000L);
        assertThat(cut.toString()).startsWith("Warning: " + file).contains("gzip is cut off after");
        assertRefused(Files.write(file, Arrays.copyOf(bytes.toByteArray(), 5)), "gzip header");
    }

    @Test
    void inputPastALimitIsRefused() throws IOException {
        assertRefused(file("a 1\n" + "a;".repeat(100_001) + "b 1"), "line 2: ", "100,000 frames in a stack");
        assertRefused(file("a".repeat(34 << 20)), "characters in a line");
    }

    @Test
    void aTableIsRefusedBecauseItHoldsNoStacks() {
        Path table = folder.resolve("table.txt");
        for (List<String> warnings : List.of(List.<String>of(), List.of("One.", "Two."))) {
            Formats.save(
                    dataset(new Provenance(Map.of(), warnings, List.of()), new TestProfiles().event(MS, "a")), table);
            assertRefused(table, "holds no stacks", ".html");
        }
    }

    @Test
    void aMissingEmptyOrForeignFileIsRefusedWithTheCause() throws IOException {
        assertRefused(folder.resolve("absent.html"), "no such file");
        assertRefused(folder, "it is a folder");
        assertRefused(file(""), "it is empty");
        assertRefused(file("<html><body>Hello</body></html>"), "Sonde did not save it");
        assertRefused(file("{\"a\": \"\033[2J\"}"), "line 1: ", "?[2J", "collapsed text");
    }

    @Test
    void aPageCutAnywhereInItsProfileSaysSo() throws IOException {
        String page = page();
        int end = page.indexOf("\nend\n");
        for (int cut = page.indexOf(FlameGraphPage.DATA_TAG); cut < end; cut++) {
            assertRefused(file(page.substring(0, cut)), "line ", "cut off");
        }
        for (int cut = end; cut < end + 4; cut++) {
            assertKept(file(page.substring(0, cut)), MS, "line ", "cut off");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sonde-profile 2, sonde-profile 3, Upgrade Sonde",
        "metric CPU, metric HEAT, no Metric named 'HEAT'",
        "interval 1000000, interval 0, the interval must be at least 1",
        "duration PT2S, duration soon, expected a duration",
        "\"main\", \"ma\\in\", expected a string in quotes",
        "0 0, 1 0, no stack number -1",
        "0 0, 0 7, no frame number 7",
        "0 0, 0 x, expected a whole number",
        "0 0 1 0 0 0, 0 0 0 0 0 0, a count must be at least 1",
        "0 0 1 0 0 0, 0 0 1, expected 6 numbers"
    })
    void aDamagedLineOfAPageIsNamed(String good, String bad, String cause) throws IOException {
        String page = page();
        int number = page.lines().toList().indexOf(good) + 1;

        assertRefused(file(page.replace('\n' + good + '\n', '\n' + bad + '\n')), "line " + number + ": ", cause);
    }

    private String page() throws IOException {
        Path page = folder.resolve("page.html");
        Formats.save(dataset(new TestProfiles().event(MS, "App.main")), page);
        return Files.readString(page);
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("input"), text);
    }

    private static void assertKept(Path file, long total, String... words) {
        Profile profile = Profile.read(file);

        assertThat(profile.total()).isEqualTo(total);
        assertThat(profile.toString().lines().findFirst().orElseThrow())
                .startsWith("Warning: " + file + " is damaged")
                .contains(words);
    }

    private static void assertRefused(Path file, String... words) {
        assertThatThrownBy(() -> Profile.read(file))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("Cannot read " + file + ": ")
                .hasMessageContainingAll(words);
    }
}
