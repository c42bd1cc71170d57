package dev.sonde;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FiltersTest {
    private final TestProfiles make = new TestProfiles();
    private final Profile profile = profile(500, 300);

    private Profile profile(long pay, long log) {
        return new Profile(dataset(
                samples(pay, "shop.Main.main", "shop.Checkout.pay", "java.util.HashMap.get", "shop.Key.hashCode"),
                samples(log, "shop.Main.main", "shop.Checkout.pay", "log.Logger.info", "java.util.Formatter.format"),
                samples(200, "java.util.TimerThread.run")));
    }

    private Event samples(long count, String... rootFirst) {
        return new Event(make.event(MS, rootFirst).stack(), count * MS, count, 0, Origin.UNKNOWN, Flaw.NONE);
    }

    @Test
    void focusKeepsAndExcludeDropsTheSamplesThatHoldAMatch() {
        assertThat(profile.focus("Checkout.pay").total()).isEqualTo(800 * MS);
        assertThat(profile.focus("shop/Checkout.*").exclude("Logger").total()).isEqualTo(500 * MS);
    }

    @Test
    void hidingGivesTheTimeToTheNearestCallerAndKeepsTheTotal() {
        Profile hidden = profile.hide("java.util.*");

        assertThat(hidden.total()).isEqualTo(profile.total());
        assertThat(hidden.selfShare("Logger.info")).isEqualTo(0.3);
        assertThat(hidden.selfShare("[hidden]")).isEqualTo(0.2);
        assertThat(hidden.callers("Key.hashCode").toString()).contains("shop.Checkout.pay");
    }

    @Test
    void aPatternThatMatchesNothingOffersTheNearestNames() {
        String offer = "No sampled method matches \"Chekout.pay\". The nearest are: shop.Checkout.pay,";

        assertThat(profile.focus("Chekout.pay").toString()).contains(offer, "No samples");
        assertThat(profile.exclude("Chekout.pay").trust().toString()).contains(offer);
        assertThat(profile.hide("Chekout.pay").hotMethods().toString()).contains(offer);
        assertThat(profile.callees("Chekout.pay").toString()).contains(offer);
    }

    @Test
    void aDiffGivesWhatChangedSinceTheEarlierProfile() {
        assertThat(profile(200, 600).diff(profile).toString())
                .containsPattern("30.0% +60.0% +\\+30.0 .* log.Logger.info");
        assertThat(profile.diff(profile).toString()).contains("No method's share changed");
    }

    @Test
    void aMergeHoldsBothAndRefusesAnotherMetric() {
        Profile both = profile.merge(profile(0, 800));

        assertThat(both.total()).isEqualTo(2000 * MS);
        assertThat(both.share("Logger.info")).isEqualTo(0.55);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> profile.merge(bytes(1, List.of())))
                .withMessageContaining("metrics");
    }

    @Test
    void aCountThatIsMergedWithAnEstimateIsNoLongerExact() {
        Profile counted = bytes(1, List.of(Provenance.EXACT_COUNT));

        assertThat(counted.merge(counted).trust().margin(0.5)).isZero();
        assertThat(counted.merge(bytes(1024, List.of())).trust().margin(0.5)).isPositive();
    }

    private Profile bytes(long interval, List<String> notes) {
        Provenance provenance = new Provenance(Map.of(), List.of(), notes);
        return new Profile(new ProfileData(
                Metric.ALLOC, interval, Instant.EPOCH, Duration.ZERO, List.of(samples(1, "a.B.c")), provenance));
    }
}
