package dev.sonde.codec.pprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.codec.Formats;
import dev.sonde.model.NamePattern;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Go's tools as an independent reader and writer. */
@Tag("long")
class GoPprofIT {
    @TempDir
    Path folder;

    @BeforeEach
    void needGo() {
        boolean found = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(place -> Files.isExecutable(Path.of(place, "go")));
        assumeTrue(found || "true".equals(System.getenv("CI")), "Go is not on the PATH");
        Formats.save(Stream.of(Metric.values()).map(Fixtures::rich).toList(), folder.resolve("all.pb.gz"));
    }

    @Test
    void pprofShowsEachMetricWithItsTotalAndShares() throws Exception {
        for (Metric metric : Metric.values()) {
            String type = SampleTypes.name(metric);
            String unit = SampleTypes.unit(metric);

            assertThat(go("pprof", "-top", "-sample_index=" + type, "-unit=" + unit, "all.pb.gz"))
                    .contains("Type: " + type, "warning: Beware.", "std::vector<int>::push_back")
                    .containsPattern("of 4000(ns|B|count)? total")
                    .containsPattern("3000(ns|B|count)? +75.00% .* acme.Parser\\$Lexer.next \\(inline\\)")
                    .doesNotContain("symboliz");
        }
    }

    @Test
    void pprofShowsLinesThreadsAndLabels() throws Exception {
        assertThat(go("pprof", "-top", "-lines", "-tagfocus=route=/search", "-tagroot=thread.name", "all.pb.gz"))
                .contains("Type: cpu", "acme.Parser.parse acme/Parser.java:20", "worker 1")
                .doesNotContain("vfs_write");
    }

    @Test
    void whatPprofMergedIsReadBack() throws Exception {
        go("pprof", "-proto", "-output=twice.pb.gz", "all.pb.gz", "all.pb.gz");

        ProfileData twice = Formats.read(folder.resolve("twice.pb.gz"), Metric.ALLOC);

        assertThat(twice.total()).isEqualTo(8000);
        assertThat(twice.events().getFirst().frames())
                .isEqualTo(Fixtures.rich(Metric.ALLOC).events().getFirst().frames());
    }

    @Test
    void theProfilesOfGosCompilerHaveTheTotalsThatPprofShows() throws Exception {
        StringBuilder source = new StringBuilder("package p\n");
        for (int i = 0; i < 1500; i++) {
            source.append(
                    "func F%d(n int) (s int) { for i := 0; i < n; i++ { s += i * %d }; return }\n".formatted(i, i));
        }
        Files.writeString(folder.resolve("p.go"), source);
        go("compile", "-p=p", "-cpuprofile=cpu.out", "-memprofile=heap.out", "p.go");
        // The compiler writes its heap in an older, textual format.
        go("pprof", "-proto", "-symbolize=none", "-output=heap.pb.gz", "heap.out");

        for (Metric metric : List.of(Metric.CPU, Metric.ALLOC, Metric.LIVE)) {
            String file = metric == Metric.CPU ? "cpu.out" : "heap.pb.gz";
            String top = go(
                    "pprof",
                    "-top",
                    "-sample_index=" + SampleTypes.name(metric),
                    "-unit=" + SampleTypes.unit(metric),
                    file);
            Matcher total = Pattern.compile("of (\\d+)(ns|B|count)?? total").matcher(top);
            ProfileData data = Formats.read(folder.resolve(file), metric);

            assertThat(total.find()).as(top).isTrue();
            assertThat(data.total()).isEqualTo(Long.parseLong(total.group(1)));
            assertThat(data.provenance().warnings()).isEmpty();
        }
        assertThat(Formats.read(folder.resolve("cpu.out"), null).share(new NamePattern("*ssa.Compile")))
                .isPositive();
    }

    private String go(String... arguments) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of("go", "tool"));
        line.addAll(List.of(arguments));
        Path output = folder.resolve("output.txt");
        ProcessBuilder builder = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("GOTOOLCHAIN", "local");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        String text = Files.readString(output);
        assertThat(process.exitValue()).as(text).isZero();
        return text;
    }
}
