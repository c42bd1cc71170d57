package dev.sonde.recording;

import static dev.sonde.testing.Samples.sampledAndLost;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import java.lang.reflect.Field;

/** A recorder that starts Flight Recorder holds the portable sampler's monitor, for a time that no test can choose. */
class HeldUpPollerIT {
    @Forked
    void timeWithoutARoundIsLostAndNotChargedToTheNextStack() throws Exception {
        Field field = PortableRecordings.class.getDeclaredField("SAMPLER");
        field.setAccessible(true);
        Object sampler = field.get(null);

        Profile profile = Sonde.profile(Settings.parse("wall:5ms,engine=portable"), () -> {
            Thread.sleep(200);
            synchronized (sampler) {
                Thread.sleep(1000);
            }
            Thread.sleep(500);
        });

        assertThat(profile.samples().mapToLong(Sample::weight).max().orElseThrow())
                .isLessThan(600_000_000);
        assertThat(profile.trust().details()).contains("Sonde's own thread was held up");
        assertThat(sampledAndLost(profile)).isCloseTo(profile.duration().toNanos(), withinPercentage(15));
    }
}
