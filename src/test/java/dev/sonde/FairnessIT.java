package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Work;
import org.junit.jupiter.api.Tag;
import workloads.Brief;

class FairnessIT {
    @Tag("long")
    @Forked
    void threadsThatLiveForLessThanAnIntervalGetTheirShare() throws InterruptedException {
        double[] truth = {0};

        Profile profile = Sonde.profile(Settings.parse("cpu:5ms,scope=jvm"), () -> truth[0] = Brief.run(3));

        assumeTrue(profile.trust().details().contains("by perf_event_open"), "perf is not allowed here");
        double brief = profile.share("Brief.brief");
        assertThat(brief / (brief + profile.share("Brief.lasting"))).isCloseTo(truth[0], within(0.1));
    }

    /** A busy scheduler starts threads just after a tick, so that a timer may never see those shorter than one. */
    @Tag("long")
    @Forked
    void underTimersBriefThreadsAreSampledOrCountedAsLost() throws InterruptedException {
        Profile profile = Sonde.profile(Settings.parse("cpu:5ms,scope=jvm,clock=timer"), () -> Brief.run(2));

        double brief = profile.share("Brief.brief") * (double) profile.total();
        assertThat(brief).isBetween(1e8, 1.3e9);
        assertThat(brief + (double) profile.trust().lost() * 5e6).isGreaterThan(8e8);
    }

    private static void until(long cpuNanos) {
        while (Work.cpuNanos() < cpuNanos) {
            Thread.onSpinWait();
        }
    }

    private static void onTheBeat(long end) {
        until(end);
    }

    private static void offTheBeat(long end) {
        until(end);
    }

    @Forked
    void workThatRunsInStepWithTheIntervalIsNeitherOverCountedNorMissed() {
        Profile profile = Sonde.profile(Settings.parse("cpu:1ms"), () -> {
            long start = Work.cpuNanos();
            for (long beat = start; beat < start + 1_500_000_000; beat += 1_000_000) {
                onTheBeat(beat + 250_000);
                offTheBeat(beat + 1_000_000);
            }
        });

        assertThat(profile.share("onTheBeat")).isCloseTo(0.25, within(0.1));
    }
}
