package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Work;
import java.util.List;
import workloads.Brief;

class FairnessIT {
    @Forked
    void threadsThatLiveForLessThanAnIntervalGetTheirShare() throws InterruptedException {
        for (String clock : List.of("auto", "timer")) {
            double[] truth = {0};
            Profile profile =
                    Sonde.profile(Settings.parse("cpu:5ms,scope=jvm,clock=" + clock), () -> truth[0] = Brief.run(3));

            double brief = profile.share("Brief.brief");
            assertThat(brief / (brief + profile.share("Brief.lasting"))).isCloseTo(truth[0], within(0.1));
        }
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
