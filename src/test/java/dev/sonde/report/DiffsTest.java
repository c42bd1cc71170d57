package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sonde.Profile;
import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.Metric;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffsTest {
    private final TestProfiles make = new TestProfiles();
    private final ProfileData before =
            dataset(samples(400, "App.parse"), samples(500, "App.same"), samples(100, "App.old"));
    private final ProfileData after =
            dataset(samples(400, "App.parse"), samples(1010, "App.same"), samples(590, "App.add"));

    @Test
    void theSummaryListsChangesOfShareLargestFirstAndLeavesOutNoise() {
        assertThat(Diffs.table(before, after).text(JshellValueLimit.NONE).lines())
                .containsSequence(
                        " Before   After  Change  Margin  Method, by itself",
                        "      -   29.5%   +29.5     2.0  App.add (new)",
                        "  40.0%   20.0%   -20.0     3.5  App.parse",
                        "  10.0%       -   -10.0     1.9  App.old (gone)",
                        "")
                .noneMatch(line -> line.contains("App.same") || line.contains("App.main"));
    }

    @Test
    void aLongerRunOfTheSameWorkIsNoChange() {
        ProfileData longer = dataset(samples(4000, "App.parse"), samples(5000, "App.same"), samples(1000, "App.old"));

        assertThat(Diffs.table(before, longer).text(JshellValueLimit.NONE))
                .contains("Before: 1 s of CPU time", "After: 10 s of CPU time", "No method's share changed");
    }

    @Test
    void aLargeChangeInAFewSamplesIsNoise() {
        ProfileData few = dataset(samples(3, "App.a"), samples(1, "App.b"));
        ProfileData others = dataset(samples(1, "App.a"), samples(3, "App.b"));

        assertThat(Diffs.table(few, others).text(JshellValueLimit.NONE)).contains("No method's share changed");
    }

    @Test
    void warningsComeFirstAndNamesCannotSteerTheTerminal() {
        ProfileData odd = dataset(samples(100, "App.\033[2J\nx")).warned(List.of("Too\033 short."));

        assertThat(Diffs.table(before, odd).text(JshellValueLimit.NONE))
                .startsWith("Warning: After: Too? short.")
                .contains("App.?[2J?x (new)");
    }

    @Test
    void profilesOfDifferentMetricsAreRefusedBeforeAnythingIsWritten() {
        ProfileData bytes =
                new ProfileData(Metric.ALLOC, 1, after.start(), after.duration(), after.events(), Provenance.UNKNOWN);
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Diffs.table(before, bytes).text(JshellValueLimit.NONE))
                .withMessageContaining("different metrics: the first is of cpu and the second of alloc");
        assertThatIllegalArgumentException().isThrownBy(() -> Diffs.writePage(before, bytes, out));
        assertThat(out.toByteArray()).isEmpty();
    }

    @Test
    void aProfileWithoutSamplesHasNoSharesToCompare() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Diffs.table(before, dataset()).text(JshellValueLimit.NONE))
                .withMessageContaining("the second has no samples");
    }

    @Test
    void thePageIsReadAsTheLaterProfile(@TempDir Path folder) {
        Path page = folder.resolve("diff.html");
        Formats.save(page, out -> Diffs.writePage(before, after, out));

        assertThat(Profile.read(page).share("App.add")).isEqualTo(0.295);
    }

    private Event samples(int count, String method) {
        var stack = make.stack(TestProfiles.frame("App.main"), TestProfiles.frame(method));
        return new Event(stack, count * MS, count, 0, Origin.UNKNOWN, Flaw.NONE);
    }
}
