package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JshellValueLimitTest {
    private final TestProfiles make = new TestProfiles();

    @ParameterizedTest
    @ValueSource(ints = {1, 30, 100, 5000})
    void anEchoKeepsItsHottestRowAndItsTrustWithinJshellsLimit(int nameLength) {
        ProfileData data = dataset(methods(nameLength));
        String echo = new Summary(data).text(JshellValueLimit.VALUE);

        assertThat(echo)
                .hasSizeLessThanOrEqualTo(1000)
                .contains("100 ms  App.m100", " more)\nTrust: 100 samples")
                .endsWith("\nSystem.out.println for all");
        assertThat(echo.indexOf('\n')).as("what a declaration keeps").isEqualTo(49);
        assertThat(new Queries(data).callTree().limit(1000).text(JshellValueLimit.VALUE))
                .hasSizeLessThanOrEqualTo(1000)
                .contains("App.m100", " more)\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5000})
    void aWarningIsNeverCrowdedOut(int length) {
        ProfileData data = dataset(new Provenance(Map.of(), List.of("w".repeat(length)), List.of()), methods(100));

        assertThat(new Summary(data).text(JshellValueLimit.VALUE))
                .hasSizeLessThanOrEqualTo(1000)
                .contains("\nWarning: wwwwwwwwww");
        assertThat(new Summary(data).text(JshellValueLimit.ELEMENT)).isEqualTo("CPU profile: 5.05 s, with a warning");
    }

    private Event[] methods(int nameLength) {
        return IntStream.rangeClosed(1, 100)
                .mapToObj(i -> make.event(i * MS, "App.m" + i + "x".repeat(nameLength)))
                .toArray(Event[]::new);
    }
}
