package dev.sonde.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The JVMs that the setting {@code sonde.test.jvms} names: their homes, separated like a class path. */
public final class FurtherJvms {
    private static final String SETTING = "sonde.test.jvms";

    private FurtherJvms() {}

    /** Those that are OpenJ9. Without one, the calling test is skipped. */
    public static List<Path> openJ9() {
        List<Path> homes = all().filter(FurtherJvms::isOpenJ9).toList();
        return homes.isEmpty() ? abort("Not run: no OpenJ9 was given. Name one with -D" + SETTING + "=HOME.") : homes;
    }

    public static boolean isOpenJ9(Path home) {
        return Files.isDirectory(home.resolve("lib/j9vm"));
    }

    private static Stream<Path> all() {
        return Stream.of(System.getProperty(SETTING, "").split(File.pathSeparator, -1))
                .filter(home -> !home.isBlank())
                .map(FurtherJvms::checked);
    }

    private static Path checked(String home) {
        if (!Files.isExecutable(Path.of(home, "bin", "java"))) {
            throw new AssertionError(SETTING + " names " + home + ", which has no bin/java.");
        }
        return Path.of(home);
    }
}
