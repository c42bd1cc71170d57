package dev.sonde.model;

import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProfileDataTest {
    private final TestProfiles make = new TestProfiles();
    private final ProfileData data = dataset(
            make.event(50, "App.main", "App.walk", "App.visit", "App.walk"),
            make.event(25, "App.main", "App.walk", "App.visit"),
            make.event(15, "App.main", "App.visit"),
            make.event(10, "gc"));

    @Test
    void aShareIncludesCalleesAndCountsRecursionOnce() {
        assertThat(data.share(new NamePattern("App.walk"))).isEqualTo(0.75);
        assertThat(data.share(new NamePattern("App"))).isEqualTo(0.9);
        assertThat(data.share(new NamePattern("absent"))).isZero();
    }

    @Test
    void aSelfShareCountsOnlyInnermostFrames() {
        assertThat(data.selfShare(new NamePattern("App.visit"))).isEqualTo(0.4);
        assertThat(data.selfShare(new NamePattern("App.main"))).isZero();
    }

    @Test
    void aShareOfAnEmptyProfileIsZero() {
        assertThat(dataset().share(new NamePattern("*"))).isZero();
        assertThat(dataset().selfShare(new NamePattern("*"))).isZero();
    }

    @Test
    void methodTotalsComeHottestFirstAndCountRecursionOnce() {
        assertThat(MethodTotal.of(data))
                .containsExactly(
                        new MethodTotal("App.walk", 50, 75),
                        new MethodTotal("App.visit", 40, 90),
                        new MethodTotal("gc", 10, 10),
                        new MethodTotal("App.main", 0, 90));
    }

    @Test
    void theDeepestStackHasSharesAndTotals() {
        ProfileData deep = dataset(make.deep(3, 65_536), make.deep(1, 1));

        assertThat(deep.share(new NamePattern("level2"))).isEqualTo(0.75);
        assertThat(MethodTotal.of(deep))
                .startsWith(new MethodTotal("Deep.level65536", 3, 3), new MethodTotal("Deep.level1", 1, 4));
    }
}
