package dev.sonde.format;

import static dev.sonde.store.Datasets.MS;
import static dev.sonde.store.Datasets.dataset;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.store.Dataset;
import dev.sonde.store.Datasets;
import dev.sonde.store.Echo;
import dev.sonde.store.Event;
import dev.sonde.store.Provenance;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EchoTest {
    private final Datasets make = new Datasets();

    @ParameterizedTest
    @ValueSource(ints = {1, 30, 100, 5000})
    void anEchoKeepsItsHottestRowAndItsTrustWithinJshellsLimit(int nameLength) {
        Dataset data = dataset(methods(nameLength));
        String echo = Formats.summary(data, Echo.VALUE);

        assertThat(echo)
                .hasSizeLessThanOrEqualTo(1000)
                .contains("100 ms  App.m100", " more)\nTrust: 100 samples")
                .endsWith("\nSystem.out.println for all");
        assertThat(echo.indexOf('\n')).as("what a declaration keeps").isEqualTo(49);
        assertThat(new Questions(data).callTree().limit(1000).text(Echo.VALUE))
                .hasSizeLessThanOrEqualTo(1000)
                .contains("App.m100", " more)\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5000})
    void aWarningIsNeverCrowdedOut(int length) {
        Dataset data = dataset(new Provenance(Map.of(), List.of("w".repeat(length)), List.of()), methods(100));

        assertThat(Formats.summary(data, Echo.VALUE))
                .hasSizeLessThanOrEqualTo(1000)
                .contains("\nWarning: wwwwwwwwww");
        assertThat(Formats.summary(data, Echo.ELEMENT)).isEqualTo("CPU profile: 5.05 s, with a warning");
    }

    private Event[] methods(int nameLength) {
        return IntStream.rangeClosed(1, 100)
                .mapToObj(i -> make.event(i * MS, "App.m" + i + "x".repeat(nameLength)))
                .toArray(Event[]::new);
    }
}
