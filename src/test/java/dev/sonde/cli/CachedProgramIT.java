package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.AotCache;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code run} with a program that has an AOT cache or a CDS archive. */
@Tag("long")
class CachedProgramIT {
    private static final Path JAR = AotCache.testJar();

    private static Jvm guest() {
        return Jvm.bare("-cp", JAR.toString(), Guest.class.getName(), "return");
    }

    private static void assertProfiledInSilence(Jvm program) {
        Jvm.Result result = Jvm.sonde("run", "-f", "out.collapsed", "--")
                .with(program.commandLine().toArray(String[]::new))
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("worked\n");
        assertThat(result.err()).contains("Trust: ").doesNotContain("WARNING", "Engine:");
        assertThat(result.file("out.collapsed")).contains(Guest.WORK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dtrained=plainly", "--add-modules=java.instrument --enable-native-access=ALL-UNNAMED"})
    @EnabledForJreRange(minVersion = 25)
    void anAotCacheIsUsedWhetherOrNotItWasTrainedForAnAgent(String training) {
        var flags = AotCache.train(guest().flags(training.split(" ", -1)));

        assertProfiledInSilence(guest().flags(flags.toArray(String[]::new)));
    }

    @Test
    void anArchiveThatTheJvmKeepsIsNeitherMadeNorChanged() throws IOException {
        Path archive = Scratch.folder().resolve("app.jsa");
        String[] flags = {"-XX:+AutoCreateSharedArchive", "-XX:SharedArchiveFile=" + archive};
        assertProfiledInSilence(guest().flags(flags));
        assertThat(archive).doesNotExist();

        guest().flags(flags).run().succeeded();
        byte[] made = Files.readAllBytes(archive);
        assertProfiledInSilence(guest().flags(flags));
        assertThat(Files.readAllBytes(archive)).isEqualTo(made);
    }
}
