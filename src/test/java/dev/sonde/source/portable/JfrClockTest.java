package dev.sonde.source.portable;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A machine's counter cannot be made to drift, so the readings are given. */
class JfrClockTest {
    private static final long MS = 1_000_000;
    private static final long TICKS_IN_MS = 2_594_000;
    private static final double NOMINAL = 1 / 2.6;

    private final JfrClock clock = new JfrClock();

    @Test
    void ticksGoByTheRateBetweenTheLastTwoMoments() {
        clock.synchronize(0, -900 * MS, NOMINAL);
        clock.synchronize(100 * TICKS_IN_MS, 1000 * MS, NOMINAL);
        clock.synchronize(350 * TICKS_IN_MS, 1250 * MS, NOMINAL);

        assertThat(clock.nanoTime(101 * TICKS_IN_MS)).isEqualTo(1001 * MS);
        assertThat(clock.nanoTime(400 * TICKS_IN_MS)).isEqualTo(1300 * MS);
    }

    @Test
    void momentsTooCloseTogetherOrACounterThatWasResetKeepTheRate() {
        clock.synchronize(0, 0, NOMINAL);
        clock.synchronize(250 * TICKS_IN_MS, 250 * MS, NOMINAL);
        clock.synchronize(250 * TICKS_IN_MS + 1, 250 * MS + 5000, NOMINAL);
        assertThat(clock.nanoTime(150 * TICKS_IN_MS + 1)).isEqualTo(150 * MS + 5000);

        clock.synchronize(10 * TICKS_IN_MS, 500 * MS, NOMINAL);
        assertThat(clock.nanoTime(0)).isEqualTo(490 * MS);
    }

    @Test
    void afterASingleMomentTheNominalRateServes() {
        clock.synchronize(5000 * TICKS_IN_MS, 70 * MS, NOMINAL);

        assertThat(clock.nanoTime(5000 * TICKS_IN_MS + 260 * MS)).isEqualTo(170 * MS);
    }
}
