package example;

import static dev.sonde.assertj.ProfileAssertions.assertThat;

import dev.sonde.Recorder;
import dev.sonde.junit.Profiled;
import org.junit.jupiter.api.Test;

class PowersTest {
    @Test
    @Profiled
    void printingTakesMostOfTheTime(Recorder recorder) {
        for (int i = 0; i < 300; i++) {
            Powers.digits();
        }
        assertThat(recorder.stop()).spendsAtLeast(0.5, "BigInteger.toString");
    }
}
