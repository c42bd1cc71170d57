package dev.sonde.vm.openj9;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** No machine has all of these releases, so the table is asked directly. */
class AsgctRestrictionsTest {
    private static String against(String version, String... options) {
        return AsgctRestrictions.againstAsgct(version, List.of(options));
    }

    @Test
    void releasesWithoutAKnownFaultMayUseAsyncGetCallTrace() {
        assertThat(List.of("openj9-0.51.0", "openj9-0.58.1", "openj9-0.61.0", "openj9-0.100.0"))
                .allMatch(version -> against(version, "-Xmx1g") == null);
    }

    @Test
    void theOthersAreKeptFromItWithTheReason() {
        assertThat(against("openj9-0.46.0")).contains("before OpenJ9 0.51");
        assertThat(against("openj9-0.60.0")).contains("deadlock");
        assertThat(against("master-31cf5538b0")).contains("no numbered release");
        assertThat(against("openj9-0.x.")).contains("no numbered release");
        assertThat(against("openj9-0.61.0", "-Xrs:sync")).contains("-Xrs");
    }
}
