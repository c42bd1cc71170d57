package dev.sonde.model;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.model.TestProfiles.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.sample.Trust;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrustReportTest {
    private final Stack stack = new TestProfiles().stack(frame("App.main"));
    private final ProfileData flawed = dataset(
            new Provenance(Map.of(Loss.RING_FULL, 7 * MS), List.of("A warning."), List.of("A note.")),
            samples(1_000, Flaw.NONE),
            samples(200, Flaw.OLD_CODE),
            samples(30, Flaw.RETAKEN),
            samples(4, Flaw.TRUNCATED));

    @Test
    void samplesAreCountedByAccuracyAndLossesInIntervals() {
        assertThat(flawed.trust())
                .extracting(Trust::samples, Trust::exact, Trust::biased, Trust::partial, Trust::lost)
                .containsExactly(1_234L, 1_200L, 30L, 4L, 7L);
    }

    @Test
    void aFilteredProfileCountsTheSamplesKeptAndAllLosses() {
        assertThat(flawed.with(List.of(samples(30, Flaw.RETAKEN))).trust())
                .extracting(Trust::samples, Trust::lost)
                .containsExactly(30L, 7L);
    }

    @Test
    void theTextGivesEachReasonThatOccurredWithItsFix() {
        assertThat(flawed.trust().toString())
                .containsSubsequence(
                        "1,234 samples",
                        "A warning.",
                        "4 samples " + Flaw.TRUNCATED.reason(),
                        Flaw.TRUNCATED.fix(),
                        "7 lost samples " + Loss.RING_FULL.reason(),
                        Loss.RING_FULL.fix(),
                        "A note.")
                .doesNotContain(Flaw.FOLDED.reason(), Loss.UNCLOCKED.reason());
    }

    @Test
    void aCountOfOneIsWordedInTheSingular() {
        Event[] ones = Stream.of(Flaw.values()).map(flaw -> samples(1, flaw)).toArray(Event[]::new);
        Provenance oneLost = new Provenance(Map.of(Loss.RING_FULL, MS), List.of(), List.of());

        assertThat(dataset(oneLost, ones).trust().toString().lines().skip(1))
                .hasSize(Flaw.values().length)
                .allMatch(line -> line.matches("  1 (lost )?sample (?!were|have|are).*"));
    }

    @Test
    void anEmptyProfileSaysHowToGetSamples() {
        assertThat(dataset().trust().toString()).contains("0 samples", "profileFor");
    }

    @Test
    void theMarginIsTheTextbookOneAndStaysAboveZeroAtTheEnds() {
        Trust trust = dataset(samples(10_000, Flaw.NONE)).trust();

        assertThat(trust.margin(0.5)).isCloseTo(0.0098, within(0.00001));
        assertThat(trust.margin(0)).isPositive();
    }

    @Test
    void oneHeavySampleWidensTheMargin() {
        Event heavy = new Event(stack, 5_000 * MS, 1, 0, Origin.UNKNOWN, Flaw.NONE);

        assertThat(dataset(samples(5_000, Flaw.NONE), heavy).trust().margin(0.5))
                .isGreaterThan(0.3);
    }

    @Test
    void aPercentageIsRefusedAsAShare() {
        assertThatIllegalArgumentException().isThrownBy(() -> flawed.trust().margin(50));
    }

    private Event samples(long count, Flaw flaw) {
        return new Event(stack, count * MS, count, 0, Origin.UNKNOWN, flaw);
    }
}
