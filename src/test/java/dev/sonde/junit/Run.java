package dev.sonde.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Launch;
import java.nio.file.Path;
import java.util.List;

/** What a forked {@link Launch} printed. Tests go by their display names. */
record Run(Jvm.Result result) {
    static Jvm jvm(Class<?> tests, String... parameters) {
        return Jvm.of(Launch.class, tests.getName()).with(parameters).flags("-XX:TieredStopAtLevel=1");
    }

    static Run of(Jvm jvm) {
        return new Run(jvm.run().succeeded());
    }

    /** The details of the lines of one kind, for the tests whose names begin so. */
    List<String> all(String kind, String name) {
        return result.out()
                .lines()
                .filter(line -> line.startsWith(kind + '\t' + name))
                .map(line -> line.substring(line.lastIndexOf('\t') + 1))
                .toList();
    }

    String one(String kind, String name) {
        assertThat(all(kind, name)).as("%s of %s in %s", kind, name, result).hasSize(1);
        return all(kind, name).getFirst();
    }

    Profile profile(String name) {
        return Profile.read(Path.of(one("sonde.profile", name)));
    }

    Run passed(int tests) {
        assertThat(all("FAILED", "")).as("%s", result).isEmpty();
        assertThat(all("SUCCESSFUL", "")).as("%s", result).hasSize(tests);
        return this;
    }
}
