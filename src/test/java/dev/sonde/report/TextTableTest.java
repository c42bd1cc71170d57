package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextTableTest {
    private final TestProfiles make = new TestProfiles();

    @Test
    void aSummaryGivesWarningsThenMethodsThenTrust() {
        ProfileData data = dataset(
                new Provenance(Map.of(), List.of("Most time ran elsewhere."), List.of("Engine: walker.")),
                make.event(30 * MS, "App.main", "App.walk", "App.walk"),
                make.event(10 * MS, "App.main"));

        assertThat(new Summary(data).text())
                .startsWith("""
                        Warning: Most time ran elsewhere.
                        CPU profile: 40 ms of CPU time in 2 s, sampled every 1 ms
                        Program 100.0%, JIT 0.0%, collector 0.0%, rest 0.0%
                        Own code: guessed from the packages: the unnamed one

                         Share      Time  Own method and hottest line  Spent in
                         75.0%     30 ms  App.walk:1                   itself
                         25.0%     10 ms  App.main:1                   itself

                        Trust: 2 samples""")
                .containsOnlyOnce("elsewhere")
                .endsWith("\n  Engine: walker.");
    }

    @Test
    void aSummarySumsUpWhatIsPastTwelveMethodsAndAFileListsAll() throws IOException {
        ProfileData data = dataset(IntStream.range(10, 30)
                .mapToObj(i -> make.event(MS, "App.m" + i))
                .toArray(Event[]::new));
        StringWriter file = new StringWriter();
        TextTable.write(List.of(data), file);

        assertThat(new Summary(data).text())
                .contains("App.m21", "\n 40.0%      8 ms  (8 more)\n")
                .doesNotContain("App.m22");
        assertThat(file.toString()).containsSubsequence("App.m10", "App.m29", "Self", "App.m10", "App.m29", "Trust:");
    }

    @Test
    void anEmptyProfileSaysSoInsteadOfATable() {
        assertThat(new Summary(dataset()).text())
                .contains("No samples were taken.", "Fix:")
                .doesNotContain("Method", "NaN");
    }

    @Test
    void controlCharactersNeverReachTheTerminal() {
        String text = "a\033[2J\r\n\u009b\u202eb";
        ProfileData data = dataset(new Provenance(Map.of(), List.of(text), List.of(text)), make.event(MS, text));

        assertThat(new Summary(data).text().lines().filter(line -> line.endsWith(" a?[2J????b")))
                .hasSize(3);
    }
}
