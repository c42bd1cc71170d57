package dev.sonde.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Merging;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Metric;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sonde saved these files; the page is cut down to its profile. They stand for users' files: never save them anew. */
class VersionOneTest {
    @ParameterizedTest
    @CsvSource({"html, 1", "jfr, 5", "pb.gz, 5"})
    void aSavedFileOpensWhole(String extension, int metrics) throws URISyntaxException {
        assertThat(content(read(extension)))
                .containsExactlyInAnyOrderElementsOf(
                        content(VersionOne.profiles().subList(0, metrics)));
    }

    @Test
    void collapsedTextOpensWithItsStacksAndCounts() throws URISyntaxException {
        ProfileData data = read("collapsed").getFirst();

        assertThat(data.provenance().warnings()).isEmpty();
        assertThat(data.events())
                .extracting(e -> e.frames().stream().map(CallFrame::name).toList(), Event::count)
                .containsExactlyInAnyOrder(
                        tuple(List.of("app.Main.main"), 11L),
                        tuple(List.of("app.Main$Job.size", "app.Café.<init>", "app.Main.main"), 2L),
                        tuple(List.of("vfs_read", "read", "[truncated]"), 3L));
    }

    @Test
    void mergedFilesKeepTheLargestShareOfWorkOutOfScope() throws URISyntaxException {
        ProfileData without = read("collapsed").getFirst();
        List<ProfileData> merged =
                Merging.byMetric(List.of(without, read("html").getFirst(), without));

        assertThat(merged.getFirst().provenance().outOfScope()).isEqualTo(new OutOfScopeWork(0.625, "pool-* (20 ms)"));
    }

    private static List<ProfileData> read(String extension) throws URISyntaxException {
        return Formats.readAll(
                Path.of(VersionOneTest.class
                        .getResource("version-1." + extension)
                        .toURI()),
                Metric.CPU);
    }

    /** Events themselves compare their stacks by identity. */
    private static List<Object> content(List<ProfileData> profiles) {
        List<Object> parts = new ArrayList<>();
        for (ProfileData data : profiles) {
            parts.add(data.with(List.of()));
            for (Event e : data.events()) {
                parts.add(List.of(
                        data.metric(), e.frames(), e.weight(), e.count(), e.epochNanos(), e.origin(), e.flaw()));
            }
        }
        return parts;
    }
}
