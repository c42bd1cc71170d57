package dev.sonde.report.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.model.Event;
import dev.sonde.model.TestProfiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuiteReportTest {
    @TempDir
    Path folder;

    private static SuiteReport add(SuiteReport report, String name, int millis) {
        return add(report, name, millis, 10);
    }

    private static SuiteReport add(SuiteReport report, String name, int millis, int samples) {
        Event one = new TestProfiles().event(millis * TestProfiles.MS, "App.work");
        report.add(
                new TestCase(name, "group", "Group", name, ""),
                TestProfiles.dataset(Collections.nCopies(samples, one).toArray(Event[]::new)));
        return report;
    }

    private String run(String name) throws IOException {
        return Files.readString(add(new SuiteReport(folder), name, 1).finish().orElseThrow());
    }

    private List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("tests"))) {
            return files.filter(file -> file.toString().endsWith(".html")).toList();
        }
    }

    @Test
    void theMergedProfileHasEachTestOnceAndFewSamplesGetNoPage() throws IOException {
        add(add(new SuiteReport(folder), "brief", 1, 9), "long", 2, 10).finish();
        add(new SuiteReport(folder), "long", 3, 10).finish();

        Profile suite = Profile.read(folder.resolve("suite.html"));

        assertThat(suite.byLabel("test").get("brief").total()).isEqualTo(9 * TestProfiles.MS);
        assertThat(suite.byLabel("test").get("long").total()).isEqualTo(30 * TestProfiles.MS);
        assertThat(suite.byLabel("class")).containsOnlyKeys("Group");
        assertThat(pages()).singleElement().asString().contains("long");
    }

    @Test
    void pagesWaitForTheEnd() {
        add(new SuiteReport(folder), "first", 1);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void pastItsBoundsItWritesEarlyAndKeepsTheCostliest() throws IOException {
        SuiteReport report = add(add(new SuiteReport(folder, 2, 1), "cheap", 1), "dear", 9);
        assertThat(pages()).hasSize(2);

        String index = Files.readString(add(report, "middling", 5).finish().orElseThrow());

        assertThat(index)
                .containsSubsequence("the costliest 2", "dear", "middling")
                .doesNotContain("cheap");
        assertThat(pages()).hasSize(2).noneMatch(page -> page.toString().contains("cheap"));
    }

    @Test
    void aClassThatRunsAgainLosesOnlyTheRowsOfOtherJvms() throws IOException {
        run("renamed");
        Path ledger = folder.resolve("tests/.ledger");
        byte[] bytes = Files.readAllBytes(ledger);
        int firstRow = 2 + "Sonde's tests 2".length() + 2 + "CPU".length() + Integer.BYTES;
        bytes[firstRow]++;
        Files.write(ledger, bytes);
        run("first");

        assertThat(run("second")).contains("first", "second").doesNotContain("renamed");
        assertThat(pages()).hasSize(2);
    }

    @Test
    void aLedgerThatIsCutAnywhereIsLeftOut() throws IOException {
        run("old");
        Path ledger = folder.resolve("tests/.ledger");
        byte[] whole = Files.readAllBytes(ledger);

        for (int length = 0; length < whole.length; length += 7) {
            Files.write(ledger, Arrays.copyOf(whole, length));
            assertThat(run("fresh")).contains("fresh", "in 1 test,");
        }
    }
}
