package dev.sonde.assertj;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How often the assertions are wrong with 500 samples, at each bound from 5% to 90% and in both directions. */
class SimulationTest extends Fixture {
    private static final int SAMPLES = 500;
    private static final int RUNS = 100_000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final ProfileAssert[] byHits = IntStream.rangeClosed(0, SAMPLES)
            .mapToObj(hits -> ProfileAssertions.assertThat(profile(hits, SAMPLES - hits)))
            .toArray(ProfileAssert[]::new);

    @Test
    void aBudgetThatHoldsByFivePointsSeldomFailsAndOneBrokenByTenIsCaught() {
        double falseAlarms = 0;
        double caught = 1;
        for (int percent = 5; percent <= 90; percent += 5) {
            double bound = percent / 100.0;
            Consumer<ProfileAssert> atMost = profile -> profile.spendsAtMost(bound, "Lexer.scan");
            Consumer<ProfileAssert> atLeast = profile -> profile.spendsAtLeast(bound, "Lexer.scan");
            falseAlarms = Math.max(falseAlarms, failureRate(percent - 5, atMost));
            falseAlarms = Math.max(falseAlarms, failureRate(percent + 5, atLeast));
            caught = Math.min(caught, failureRate(percent + 10, atMost));
            if (percent >= 10) {
                caught = Math.min(caught, failureRate(percent - 10, atLeast));
            }
        }

        System.out.println("At the worst bound: " + falseAlarms + " false alarms, " + caught + " caught.");
        assertThat(falseAlarms).isLessThan(0.001);
        assertThat(caught).isGreaterThan(0.99);
    }

    /** Runs with the same number of hits have the same profile, so it is judged once. */
    private double failureRate(int truePercent, Consumer<ProfileAssert> assertion) {
        int[] runs = draw(truePercent / 100.0);
        int failed = 0;
        for (int hits = 0; hits <= SAMPLES; hits++) {
            try {
                if (runs[hits] > 0) {
                    assertion.accept(byHits[hits]);
                }
            } catch (AssertionError e) {
                assertThat(e).hasMessageContaining("but found");
                failed += runs[hits];
            }
        }
        return (double) failed / RUNS;
    }

    /** How many runs had each number of hits. */
    private int[] draw(double share) {
        // The chance of at most so many hits, built up a sample at a time.
        double[] atMost = new double[SAMPLES + 1];
        Arrays.fill(atMost, 1);
        for (int sample = 0; sample < SAMPLES; sample++) {
            for (int hits = sample; hits >= 0; hits--) {
                atMost[hits] = atMost[hits] * (1 - share) + (hits == 0 ? 0 : atMost[hits - 1] * share);
            }
        }
        int[] runs = new int[SAMPLES + 1];
        for (int run = 0; run < RUNS; run++) {
            int at = Arrays.binarySearch(atMost, random.nextDouble());
            runs[at < 0 ? -at - 1 : at]++;
        }
        return runs;
    }
}
