package dev.sonde.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Obstacle.API)
class ProfiledIT {
    private static final long MILLISECOND = 1_000_000;

    private static Run run;

    @BeforeAll
    static void launch() {
        run = Run.of(Run.jvm(Subjects.Kinds.class, Subjects.TooEarly.class.getName()));
    }

    private static double burnt(Profile profile) {
        return profile.share("Work.burn") * (double) profile.total() / MILLISECOND;
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "spawning", "dynamic", "elsewhere", "takingElsewhere", "nested"})
    void eachKindOfTestHasAProfileOfItsOwnWork(String test) {
        run.one("SUCCESSFUL", test);
        assertThat(burnt(run.profile(test))).isBetween(30.0, 100.0);
    }

    @Test
    void theFileIsNamedAfterTheTestAndLiesInTheBuildsFolder() {
        assertThat(Path.of(run.one("sonde.profile", "plain")))
                .isEqualTo(run.result().folder().resolve("target/sonde/dev.sonde.junit.Subjects-Kinds.plain.html"));
    }

    @Test
    void setUpCountsOnlyIfItTakesTheRecorder() {
        assertThat(run.profile("plain").share("Kinds.setUp")).isZero();
        assertThat(run.profile("nested").share("Inner.prepare")).isPositive();
    }

    @Test
    void theIntervalIsAMillisecondUnlessTheNearestAnnotationGivesOne() {
        assertThat(ProfileData.behind(run.profile("plain").trust()).interval()).isEqualTo(MILLISECOND);
        assertThat(ProfileData.behind(run.profile("failing").trust()).interval())
                .isEqualTo(2 * MILLISECOND);
    }

    @Test
    void repetitionsOfOneNameHaveAFileEach() {
        assertThat(run.all("sonde.profile", "repeated"))
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allSatisfy(
                        file -> assertThat(burnt(Profile.read(Path.of(file)))).isBetween(30.0, 100.0));
    }

    @Test
    void theRecorderThatATestTakesIsTheOneThatIsSaved() {
        Profile longer = run.profile("parameterized 160");

        assertThat(longer.total()).isEqualTo(Long.parseLong(run.one("total", "parameterized 160")));
        assertThat(burnt(longer)).isGreaterThan(2 * burnt(run.profile("parameterized 40")));
    }

    @Test
    void aFailingTestKeepsItsFailureAndItsProfile() {
        assertThat(run.one("FAILED", "failing")).isEqualTo("java.lang.IllegalStateException: its own []");
        assertThat(burnt(run.profile("failing"))).isPositive();
    }

    @Test
    void aTestThatTimesOutStillHasAProfile() {
        assertThat(run.one("FAILED", "stuck")).contains("TimeoutException");
        assertThat(run.profile("stuck").metric()).isEqualTo(Metric.WALL);
        assertThat(run.profile("stuck").total()).isPositive();
        assertThat(run.one("FAILED", "interrupted")).contains("TimeoutException");
        assertThat(run.profile("interrupted").metric()).isEqualTo(Metric.CPU);
    }

    @Test
    void wrongSettingsFailThatTestWithTheCause() {
        assertThat(run.one("FAILED", "misspelt"))
                .contains("@Profiled(\"cpu,intreval=1ms\"): Unknown setting 'intreval'. Choose from: interval");
    }

    @Test
    void askingForTheRecorderTooEarlySaysWhereToTakeIt() {
        assertThat(run.one("FAILED", "Subjects$TooEarly")).contains("Take it as a parameter of the test");
    }

    @Test
    void aHostileNameGivesSafeAndUniqueFiles() {
        assertThat(run.all("sonde.profile", "../"))
                .hasSize(2)
                .doesNotHaveDuplicates()
                .map(Path::of)
                .allSatisfy(file -> {
                    assertThat(file).hasParent(run.result().folder().resolve("target/sonde"));
                    assertThat(file.getFileName().toString()).matches("[\\w.~-]{1,140}");
                });
    }

    @Test
    void aFailedSaveIsToldAndChangesNoResult() throws IOException {
        Path folder = Scratch.folder();
        Files.createFile(folder.resolve("target"));

        Run blocked = Run.of(Run.jvm(Subjects.Outcomes.class, "sonde.tests=cpu").in(folder));

        blocked.one("SUCCESSFUL", "passing");
        blocked.one("ABORTED", "aborting");
        assertThat(blocked.one("FAILED", "failing")).isEqualTo("java.lang.IllegalStateException: its own []");
        assertThat(blocked.all("sonde.error", "")).hasSize(3).allMatch(problem -> problem.startsWith("Cannot create"));
        assertThat(blocked.result().err()).contains("sonde: Cannot create " + folder.resolve("target/sonde/tests"));
    }

    @Test
    void testsInParallelHoldNoneOfEachOthersSamples() {
        List<String> tests = List.of("north", "south", "east", "west", "unprofiled");

        Run parallel = Run.of(Run.jvm(
                        Subjects.Parallel.class,
                        "junit.jupiter.execution.parallel.enabled=true",
                        "junit.jupiter.execution.parallel.mode.default=concurrent",
                        "junit.jupiter.execution.parallel.config.strategy=fixed",
                        "junit.jupiter.execution.parallel.config.fixed.parallelism=4"))
                .passed(5);

        for (String test : tests.subList(0, 4)) {
            Profile profile = parallel.profile(test);
            double others = tests.stream()
                    .filter(other -> !other.equals(test))
                    .mapToDouble(other -> profile.share("Parallel." + other))
                    .sum();
            assertThat(burnt(profile)).as(test).isGreaterThan(150);
            assertThat(others).as(test).isLessThan(0.01);
        }
        // The unprofiled test alone would make it a half.
        assertThat(Double.parseDouble(parallel.one("strays", "north"))).isLessThan(0.35);
    }
}
