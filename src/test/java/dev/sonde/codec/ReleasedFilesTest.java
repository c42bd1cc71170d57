package dev.sonde.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.Profile;
import dev.sonde.testing.Scratch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The release 94ed1b0 recorded and saved these files, and read these figures back from them. The page has lost its style and
 * script. Never save them anew.
 */
class ReleasedFilesTest {
    @ParameterizedTest
    @CsvSource({
        "html, 217285712, 29, 0.7238016598, 1",
        "jfr, 217285712, 29, 0.7238016598, 1",
        "pb.gz, 217285712, 29, 0.7238016598, 1",
        "collapsed, 430000000, 43, 0.7209302326, 0"
    })
    void aFileOpensAsItDidThen(String extension, long total, long samples, double share, int routes) {
        Profile profile = Profile.read(Scratch.resource("/dev/sonde/codec/released." + extension));

        assertThat(profile.total()).isEqualTo(total);
        assertThat(profile.trust().samples())
                .isEqualTo(samples)
                .isEqualTo(profile.trust().partial());
        assertThat(profile.share("Shop.price")).isCloseTo(share, within(1e-9));
        assertThat(profile.byLabel("route")).hasSize(routes);
    }
}
