package dev.sonde.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Obstacle.API)
class SuiteIT {
    private final Path folder = Scratch.folder();

    private static List<String> links(String index) {
        return Pattern.compile("href=\"([^\"]+)\"")
                .matcher(index)
                .results()
                .map(link -> link.group(1))
                .toList();
    }

    @Test
    void twoJvmsShareOneIndexOfTestsByCost() {
        Jvm.Result result;
        try (Fork other =
                Run.jvm(Subjects.Other.class, "sonde.tests=cpu").in(folder).start()) {
            result = Run.jvm(Subjects.Plain.class)
                    .flags("-Dsonde.tests=cpu")
                    .in(folder)
                    .run();
            other.await().succeeded();
        }

        String index = result.succeeded().file("target/sonde/index.html");
        assertThat(new Run(result).one("FAILED", "../")).isEqualTo("java.lang.IllegalStateException: its own []");
        assertThat(result.err()).contains("target/sonde/index.html");
        assertThat(index)
                .contains("light()", "other()", "factory() > ../../&lt;script>", "<mark>failed", "Work.churn")
                .doesNotContain("<script");
        assertThat(links(index)).first().isEqualTo("suite.html");
        assertThat(Profile.read(folder.resolve("target/sonde/suite.html")).byLabel("test"))
                .containsKeys("heavy()", "other()");
        List<Profile> profiles = links(index).stream()
                .skip(1)
                .map(link -> Profile.read(folder.resolve("target/sonde").resolve(link)))
                .toList();
        assertThat(profiles)
                .hasSizeBetween(2, 4)
                .map(profile -> -profile.total())
                .isSorted();
        assertThat(profiles.getFirst().share("Plain.heavy")).isGreaterThan(0.5);
        assertThat(profiles.getFirst().share("Plain.light")).isZero();
    }

    @Test
    void withoutThePropertyNothingHappens() {
        Run run = Run.of(Run.jvm(Subjects.Untouched.class).in(folder)).passed(1);

        assertThat(run.result().err()).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void wrongSettingsAreToldAndTheTestsRun() {
        Run run = Run.of(Run.jvm(Subjects.Untouched.class, "sonde.tests=cup").in(folder))
                .passed(1);

        assertThat(run.result().err()).contains("sonde.tests=cup: Unknown metric 'cup'. Choose from: cpu");
        assertThat(folder).isEmptyDirectory();
    }
}
