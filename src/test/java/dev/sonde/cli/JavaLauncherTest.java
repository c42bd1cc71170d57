package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It makes links and sets POSIX permissions")
class JavaLauncherTest {
    @TempDir
    Path home;

    private Path launcher() throws IOException {
        return Files.createFile(
                Files.createDirectory(home.resolve("bin")).resolve("java"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    @ParameterizedTest
    @CsvSource({"1.8.0_402, 8", "21.0.2, 21"})
    void anOldJavaIsRefusedEvenBehindALink(String release, int version) throws IOException {
        Files.writeString(home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + release + "\"\n");
        Path link = Files.createSymbolicLink(home.resolve("old"), launcher());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> JavaLauncher.find(link.toString()))
                .withMessageContainingAll("Java 22 or newer", "is Java " + version + ".");
    }

    @Test
    void aWrapperOfUnknownVersionIsAccepted() throws IOException {
        assertThat(JavaLauncher.find(launcher().toString()).orElseThrow().version())
                .isEmpty();
    }
}
