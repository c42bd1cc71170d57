package dev.sonde.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.Profile;
import dev.sonde.testing.Scratch;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** These are as the first Sonde with version 2 saved them. */
    @ParameterizedTest
    @ValueSource(strings = {"html", "jfr"})
    void versionTwoOpensWithItsSpansHoldersAndOwnCode(String extension) {
        Profile profile = Profile.read(Scratch.resource("/dev/sonde/codec/version-2." + extension));

        assertThat(profile.total()).isEqualTo(167_850_955);
        assertThat(profile.slowerThan(Duration.ofMillis(45)).total()).isEqualTo(147_028_095);
        assertThat(profile.spans().toString()).containsPattern("4 +37.1 ms +76.5 ms +76.5 ms +GET /price");
        assertThat(profile.holders().share("Thread.sleep")).isEqualTo(1);
        assertThat(profile.toString()).contains("Own code: loaded from classes", "Shop.restock:4");
    }
}
