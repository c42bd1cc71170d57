package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.codec.Formats;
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

        assertThat(Formats.summary(data))
                .startsWith("""
                        Warning: Most time ran elsewhere.

                        CPU profile: 40 ms of CPU time in 2 s, sampled every 1 ms

                           Self   Total  Self time  Method
                          75.0%   75.0%      30 ms  App.walk
                          25.0%  100.0%      10 ms  App.main

                        Trust: 2 samples""")
                .containsOnlyOnce("elsewhere")
                .endsWith("\n  Engine: walker.");
    }

    @Test
    void aSummarySumsUpWhatIsPastFifteenMethodsAndAFileListsAll() throws IOException {
        ProfileData data = dataset(IntStream.range(10, 30)
                .mapToObj(i -> make.event(MS, "App.m" + i))
                .toArray(Event[]::new));
        StringWriter file = new StringWriter();
        TextTable.write(List.of(data), file);

        assertThat(Formats.summary(data))
                .contains("App.m24\n  25.0%               5 ms  (5 more)\n")
                .doesNotContain("App.m25");
        assertThat(file.toString()).containsSubsequence("App.m10", "App.m29", "Trust:");
    }

    @Test
    void anEmptyProfileSaysSoInsteadOfATable() {
        assertThat(Formats.summary(dataset()))
                .contains("No samples were taken.", "Fix:")
                .doesNotContain("Method", "NaN");
    }

    @Test
    void controlCharactersNeverReachTheTerminal() {
        String text = "a\033[2J\r\n\u009b\u202eb";
        ProfileData data = dataset(new Provenance(Map.of(), List.of(text), List.of(text)), make.event(MS, text));

        assertThat(Formats.summary(data).lines().filter(line -> line.endsWith(" a?[2J????b")))
                .hasSize(3);
    }
}
