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
    void whenAllIsWellTheTextIsOneLine() {
        Provenance routine = new Provenance(
                Map.of(Loss.UNCLOCKED, 3 * MS),
                List.of(),
                List.of(
                        "Engine: Sonde's own walker, without JVMTI.",
                        "Sonde's own threads used 10 ms of CPU (1.0% of the process's), which is in no stack.",
                        "The JIT spent about 5 ms on Sonde's own methods (0.5% of the process's CPU)."));

        assertThat(dataset(routine, samples(1000, Flaw.NONE), samples(2, Flaw.LATE))
                        .trust()
                        .toString())
                .hasLineCount(1)
                .contains("1,000 exact, 2 biased, 0 partial; 3 lost", "1.5% of the CPU");
    }

    @Test
    void otherwiseEachProblemHasALineTheLargestFirst() {
        assertThat(flawed.trust().toString().lines().skip(1).map(line -> line.substring(2, 9)))
                .containsExactly("A warni", "200 sam", "30 samp", "A note.");
    }

    @Test
    void theDetailsGiveEachReasonThatOccurredWithItsFix() {
        assertThat(flawed.trust().details())
                .containsSubsequence(
                        "1,234 samples",
                        "A warning.",
                        "7 lost samples " + Loss.RING_FULL.reason(),
                        Loss.RING_FULL.fix(),
                        "4 samples " + Flaw.TRUNCATED.reason(),
                        Flaw.TRUNCATED.fix(),
                        "A note.")
                .doesNotContain(Flaw.FOLDED.reason(), Loss.UNCLOCKED.reason());
    }

    @Test
    void aCountOfOneIsWordedInTheSingular() {
        Event[] ones = Stream.of(Flaw.values()).map(flaw -> samples(1, flaw)).toArray(Event[]::new);
        Provenance oneLost = new Provenance(Map.of(Loss.RING_FULL, MS), List.of(), List.of());

        assertThat(dataset(oneLost, ones).trust().details().lines().skip(1))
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
