package dev.sonde.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Jvm;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The quick form of {@code bin/calibrate}. With so few programs, the bound leaves room for chance. */
@Tag("long")
class CalibrationIT {
    @Test
    void theTruthLiesInsideTheMargin() {
        List<Reading> readings = LongStream.rangeClosed(1, 20)
                .mapToObj(seed -> Calibration.run(seed, Jvm.defaultJdk(), Calibration.Profiler.SONDE))
                .flatMap(List::stream)
                .toList();

        assertThat(readings).hasSizeGreaterThan(250);
        assertThat(Calibration.coverage(readings))
                .as(
                        "outside: %s",
                        readings.stream()
                                .filter(reading -> !reading.isWithinMargin())
                                .toList())
                .isGreaterThan(0.87);
    }
}
