package dev.sonde.assertj;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static dev.sonde.model.TestProfiles.MS;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sonde.MadeProfiles;
import dev.sonde.Profile;
import dev.sonde.model.Loss;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;

class BudgetsTest extends Fixture {
    private static final String SCAN = "Lexer.scan";

    private final Profile profile = profile(300, 200);

    private static String failure(Executable assertion) {
        return assertThrows(AssertionError.class, assertion).getMessage();
    }

    @Test
    void aFailureGivesTheShareItsMarginThePathsAndTheFlameGraph() {
        String message = failure(() -> assertThat(profile).as("indexing").spendsAtMost(0.1, SCAN));

        assertThat(message)
                .contains("[indexing]", "at most 10.0%", "found 60.0%", "margin of 4.3 points", "55.6% to 64.2%")
                .containsSubsequence("60.0%  ", "Lexer.scan", "from app.Loader.load", "from app.Main.main")
                .doesNotContainPattern("(?s)Store.put.*\nProgram ")
                .containsSubsequence("Own method", "app.Loader.load:1", "app.Store.put:1", "Trust: ");
        Path graph = Path.of(URI.create(message.substring(message.indexOf("file:"))));
        assertThat(graph.getFileName().toString()).startsWith("BudgetsTest.");
        assertThat(Profile.read(graph).share(SCAN)).isEqualTo(0.6);
    }

    @Test
    void aShareThatIsTooSmallShowsWhereTheTimeWentInstead() {
        assertThat(failure(() -> assertThat(profile).spendsAtLeast(0.9, SCAN)))
                .contains("at least 90.0%", "40.0%  app.Store.put")
                .doesNotContainPattern("(?s)Loader.load.*\nProgram ");
    }

    @Test
    void aPassSavesNothing() {
        assertThat(profile).spendsAtLeast(0.64, SCAN).spendsAtMost(0.56, SCAN).spendsAtLeast(1, "Main.main");

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theIntervalIsNotCentredOnTheShare() {
        // 2 of 100 has the interval 0.55% to 7.0%; the share and its margin would give -1.2% to 5.2%.
        assertThat(profile(2, 98)).spendsAtLeast(0.069, SCAN).spendsAtMost(0.006, SCAN);

        assertThat(failure(() -> assertThat(profile(2, 98)).spendsAtMost(0.005, SCAN)))
                .contains("found 2.0%");
    }

    @Test
    void unequalWeightsCountAsFewerSamples() {
        TestProfiles make = new TestProfiles();
        Profile lumpy = MadeProfiles.of(TestProfiles.dataset(samples(make, 500, "A.a"), make.event(500 * MS, "B.b")));

        assertThat(failure(() -> assertThat(lumpy).spendsAtMost(0.9, "B.b")))
                .contains("Too few samples", "501 samples (worth 4 of equal weight)");
    }

    @Test
    void noShareIsJudgedByTooFewSamples() {
        assertThat(failure(() -> assertThat(profile(0, 0)).spendsAtMost(0.5, SCAN)))
                .contains("Too few samples", "has 0 samples", "Fix: record for longer");
        assertThat(failure(() -> assertThat(profile(29, 0)).spendsAtLeast(0.5, SCAN)))
                .contains("needs 30");
        assertThat(profile(30, 0)).spendsAtLeast(0.5, SCAN);
    }

    @Test
    void aMethodThatNeverRanMeetsNoLowerBoundHoweverSmall() {
        for (int samples = 370; samples < 390; samples++) {
            Profile none = profile(0, samples);
            assertThat(failure(() -> assertThat(none).spendsAtLeast(0.01, SCAN)))
                    .containsAnyOf("needs 382", "found 0.0%");
        }
    }

    @Test
    void workThatMostlyRanOutsideTheScopeFailsEveryBudget() {
        Profile strayed = profile(
                new Provenance(Map.of(), List.of(), List.of(), new OutOfScopeWork(0.8, "pool-*"), OwnCode.UNKNOWN),
                50,
                50);

        assertThat(List.of(
                        failure(() -> assertThat(strayed).spendsAtMost(0.9, SCAN)),
                        failure(() -> assertThat(strayed).totalsAtMost(Duration.ofDays(1))),
                        failure(() -> assertThat(strayed).totalsNoMoreThan(profile, 1)),
                        failure(() -> assertThat(profile).spendsNoMoreThan(strayed, 1, SCAN))))
                .allSatisfy(message -> assertThat(message).contains("outside", "80.0%", "pool-*", "Sonde.wrap"));
    }

    @Test
    void aTotalFailsOnlyWhenItsWholeIntervalIsOverTheBudget() {
        assertThat(profile).totalsAtMost(ofMillis(459)).totalsAtMost(Duration.ofSeconds(Long.MAX_VALUE));

        assertThat(failure(() -> assertThat(profile).totalsAtMost(ofMillis(457))))
                .contains("at most 457 ms", "found 500 ms", "458 ms to 546 ms", "Loader.load");
    }

    @Test
    void fastWorkMeetsABudgetOnlyIfTheIntervalCouldHaveShownItBroken() {
        assertThat(profile(0, 0)).totalsAtMost(ofMillis(4));
        assertThat(profile(2, 1)).totalsAtMost(ofMillis(10)).totalsNoMoreThan(profile, 0);

        assertThat(failure(() -> assertThat(profile(0, 0)).totalsAtMost(ofMillis(3))))
                .contains("Too few samples", "Fix: use an interval");
    }

    @Test
    void aTotalDoesNotPassOnSamplesThatWereLost() {
        Profile lossy = profile(new Provenance(Map.of(Loss.RING_FULL, 900 * MS), List.of(), List.of()), 50, 50);

        assertThat(lossy).totalsAtMost(ofMillis(1100));
        assertThat(failure(() -> assertThat(lossy).totalsAtMost(ofMillis(500))))
                .contains("Too much was lost", "900 ms", "Fix: use a longer interval");
    }

    @Test
    void aComparisonAllowsForTheNoiseOfBothProfiles() {
        assertThat(profile).spendsNoMoreThan(profile(275, 225), 0, SCAN).totalsNoMoreThan(profile(225, 225), 0);
        assertThat(profile).spendsNoMoreThan(profile(200, 300), 0.15, SCAN).totalsNoMoreThan(profile(50, 200), 0.8);

        assertThat(failure(() -> assertThat(profile).spendsNoMoreThan(profile(200, 300), 0.1, SCAN)))
                .contains("grew by 20.0 (95% interval 13.8 to 25.9)", "60.0%, was 40.0%");
        assertThat(failure(() -> assertThat(profile).totalsNoMoreThan(profile(50, 200), 0.5)))
                .contains("grew by 100.0%", "300 ms, was 50 ms")
                .doesNotContainPattern("(?s)Store.put.*\nProgram ");
    }

    @Test
    void theFixForAMissingBaselineWorks() throws IOException {
        Path baseline = folder.resolve("baseline.html");
        String message = failure(() -> assertThat(profile).totalsNoMoreThan(baseline, 0.1));
        assertThat(message).contains("no baseline at " + baseline, "copy its flame graph");

        Files.copy(Path.of(URI.create(message.substring(message.indexOf("file:")))), baseline);

        assertThat(profile).totalsNoMoreThan(baseline, 0).spendsNoMoreThan(baseline, 0, SCAN);
        assertThat(failure(() -> assertThat(profile(450, 50)).spendsNoMoreThan(baseline, 0, SCAN)))
                .contains("grew by 30.0");
    }

    @Test
    void aBaselineThatCannotServeSaysWhy() throws IOException {
        Path damaged = Files.writeString(folder.resolve("damaged.html"), "<html>");
        Path collapsed = folder.resolve("old.collapsed");
        profile.save(collapsed);
        ProfileData cpu = ProfileData.behind(profile.trust());
        Profile wall = MadeProfiles.of(
                new ProfileData(Metric.WALL, MS, cpu.start(), cpu.duration(), cpu.events(), cpu.provenance()));

        assertThat(profile).spendsNoMoreThan(collapsed, 0, SCAN);
        assertThat(failure(() -> assertThat(profile).totalsNoMoreThan(collapsed, 0)))
                .contains("save the baseline as .html");
        assertThat(failure(() -> assertThat(profile).totalsNoMoreThan(damaged, 0)))
                .contains("of no use", "damaged.html");
        assertThat(failure(() -> assertThat(profile).totalsNoMoreThan(wall, 0))).contains("baseline measures wall");
        assertThat(failure(() -> assertThat(profile).spendsNoMoreThan(profile(1, 1), 0, SCAN)))
                .contains("the baseline has 2 samples");
    }

    @Test
    void aFailedSaveDoesNotHideTheFailure() throws IOException {
        System.setProperty(FOLDER, Files.createFile(folder.resolve("file")).toString());

        assertThat(failure(() -> assertThat(profile).spendsAtMost(0.1, SCAN)))
                .contains("found 60.0%", "could not be saved", "is not a folder");
    }

    @Test
    void namesStayText() {
        Profile odd = MadeProfiles.of(TestProfiles.dataset(samples(new TestProfiles(), 50, "A.%s\n\033[2J", "B.b")));

        assertThat(failure(() -> assertThat(odd).spendsAtMost(0.1, "B.b"))).contains("from A.%s??[2J");
    }

    @Test
    void impossibleArgumentsAreRefused() {
        for (double share : new double[] {-0.1, 50, Double.NaN}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> assertThat(profile).spendsAtMost(share, SCAN))
                    .withMessageContaining("between 0 and 1, not " + share);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(profile).spendsAtLeast(0.5, " "));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(profile).totalsAtMost(Duration.ZERO));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(profile).totalsNoMoreThan(profile, -1));
        assertThatNullPointerException()
                .isThrownBy(() -> assertThat(profile).spendsAtLeast(0.5, null))
                .withMessage("pattern");
        assertThat(failure(() -> assertThat((Profile) null).spendsAtMost(0.5, SCAN)))
                .contains("not to be null");
    }

    @Test
    void softAssertionsCollectEveryFailureAndShareOneFlameGraph() {
        ProfileSoftAssertions softly = new ProfileSoftAssertions();
        softly.assertThat(profile)
                .spendsAtMost(0.1, SCAN)
                .spendsAtLeast(0.5, SCAN)
                .totalsAtMost(ofMillis(1));
        softly.assertThat("text").isEmpty();

        assertThat(softly.assertionErrorsCollected()).hasSize(3);
        assertThat(failure(softly::assertAll)).contains("found 60.0%", "found 500 ms", "text");
        assertThat(folder.toFile().list()).singleElement().asString().startsWith("BudgetsTest.softAssertions");
    }

    @Test
    @ExtendWith(SoftAssertionsExtension.class)
    void theExtensionSuppliesSoftAssertions(ProfileSoftAssertions softly) {
        softly.assertThat(profile).spendsAtLeast(0.5, SCAN);
    }
}
