package dev.sonde.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs that once broke a reader, or what was done with its result. */
class FindingsTest {
    private static final String PAGE = """
            <script type="text/plain" id="sonde-profile">
            sonde-profile 1
            metric CPU
            interval 1000
            start 2026-01-02T03:04:05Z
            duration PT2S
            losses 2
            RING_FULL 7
            UNCLOCKED 8
            warnings 0
            notes 0
            strays 1
            "0.5 pool"
            strings 4
            "NONE"
            "App"
            "COMPILED"
            "RUNNABLE"
            frames 1
            1 1 1 12 2
            stacks 1
            0 0
            origins 1
            21 1 3
            events 2
            0 250 3 1767323045001000000 0 0
            0 0 1 5 0 0
            end
            </script>
            """;

    @ParameterizedTest
    @CsvSource({
        "2026-01-02T03:04:05Z, +1000000000-12-31T23:59:59Z",
        "2026-01-02T03:04:05Z, -1000000000-01-01T00:00:00Z",
        "2026-01-02T03:04:05Z, 2262-04-11T23:47:16Z",
        "2026-01-02T03:04:05Z, 1677-09-22T00:00:00Z",
        "2026-01-02T03:04:05Z, 3026-01-02T03:04:05Z",
        "PT2S, PT-2S",
        "PT2S, PT9223372036S",
        "interval 1000, interval 4611686018427380000",
        "RING_FULL 7, RING_FULL 9223372036854775807",
        "0 250 3, 0 250 9223372036854775807",
        "0 250 3, 0 9223372036854770000 3",
        "1767323045001000000, -9223372036854775808",
        "1767323045001000000, 9223372036854775807",
        "21 1 3, -9223372036854775808 1 3",
        "1 12 2, 1 -2147483648 2",
        "0.5 pool, NaN pool"
    })
    void anExtremeValueInAPageIsRefusedOrSurvivesEveryConversion(String usual, String extreme) {
        assertThat(PAGE).contains(usual);
        assertThatCode(() -> replay(Target.HTML, PAGE.replace(usual, extreme).getBytes(UTF_8)))
                .doesNotThrowAnyException();
    }

    @Test
    void anObjectThatIsCenturiesOldSurvivesEveryConversion() throws IOException {
        String page = PAGE.replace("metric CPU", "metric LIVE")
                .replace("COMPILED", "TYPE")
                .replace("1767323045001000000", "-9000000000000000000");

        assertThat(replay(Target.HTML, page.getBytes(UTF_8))).hasSize(1);
    }

    @Test
    void thePageFromWhichTheFindingsAreMadeIsSound() throws IOException {
        assertThat(replay(Target.HTML, PAGE.getBytes(UTF_8)).getFirst().total()).isEqualTo(2250);
    }

    @Test
    void anImpossibleStartCostsOnlyTheTimesAndIsWarnedOf() throws IOException {
        ProfileData data = replay(Target.HTML, PAGE.replace("2026-", "3026-").getBytes(UTF_8))
                .getFirst();

        assertThat(data.total()).isEqualTo(2250);
        assertThat(data.provenance().warnings()).singleElement().asString().contains("damaged", "3026-01-02");
    }

    @Test
    void aNameLikeALibraryWithThousandsOfVersionsIsRead() throws IOException {
        String name = "lib.so" + ".1".repeat(50_000) + ".run";

        assertThat(replay(Target.COLLAPSED, (name + " 1\n").getBytes(UTF_8))
                        .getFirst()
                        .events())
                .hasSize(1);
    }

    private static List<ProfileData> replay(Target target, byte[] input) throws IOException {
        List<ProfileData> profiles = target.check(input);
        for (ProfileData data : profiles) {
            for (int output = 0; output < ProfileTrials.OUTPUTS.size(); output++) {
                ProfileTrials.use(data, output);
            }
        }
        return profiles;
    }
}
