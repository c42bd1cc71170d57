package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sonde.codec.Formats;
import dev.sonde.io.AtomicFile;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavingTest {
    private static final String SAVED = "App.main 1\n";

    private final ProfileData data = dataset(new TestProfiles().event(MS, "App.main"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"a.HTML, <!DOCTYPE html>", "a.html.Txt, CPU profile", "a.Collapsed, App.main 1"})
    void theExtensionPicksTheFormatInAnyCase(String name, String beginning) {
        Formats.save(data, folder.resolve(name));

        assertThat(folder.resolve(name)).content().startsWith(beginning);
        assertThat(folder.toFile().list()).containsExactly(name);
    }

    @Test
    void anUnknownExtensionIsRefusedWithTheChoices() {
        assertRefused(folder.resolve("a.svg"), IllegalArgumentException.class, "a.svg", ".html", ".txt", ".collapsed");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aMissingFolderIsRefusedAndNotMade() {
        assertRefused(
                folder.resolve("missing/a.html"),
                UncheckedIOException.class,
                Path.of("missing", "a.html") + ": the folder " + folder.resolve("missing") + " does not exist.");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A symbolic link takes a privilege")
    void aPathThatCanBeNoFileIsRefusedByName() throws IOException {
        Path loop = Files.createSymbolicLink(folder.resolve("loop.txt"), Path.of("loop.txt"));
        Path plain = Files.createFile(folder.resolve("plain"));

        assertRefused(Files.createDirectory(folder.resolve("a.html")), UncheckedIOException.class, "it is a folder");
        assertRefused(loop, UncheckedIOException.class, "loop.txt");
        assertRefused(plain.resolve("a.txt"), UncheckedIOException.class, "plain/a.txt");
        assertRefused(folder.resolve("x".repeat(300) + ".txt"), UncheckedIOException.class, "xxx.txt");
    }

    @Test
    void aCheckLeavesNothingAndTouchesNothing() throws IOException {
        Path old = Files.writeString(folder.resolve("old.txt"), "old");
        Files.setLastModifiedTime(old, FileTime.fromMillis(0));

        Formats.checkWritable(old);
        Formats.checkWritable(folder.resolve("new.txt"));

        assertThat(folder.toFile().list()).containsExactly("old.txt");
        assertThat(old).hasContent("old");
        assertThat(Files.getLastModifiedTime(old).toMillis()).isZero();
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNoDraft() throws IOException {
        Path old = Files.writeString(folder.resolve("old.txt"), "old");

        assertThatIOException()
                .isThrownBy(() -> AtomicFile.write(old, out -> {
                    out.write('x');
                    throw new IOException("No space left on device");
                }));

        assertThat(folder.toFile().list()).containsExactly("old.txt");
        assertThat(old).hasContent("old");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It is about POSIX permissions")
    void aNewFileHasTheUsualPermissionsAndAReplacedOneKeepsItsOwn() throws IOException {
        Path file = folder.resolve("a.collapsed");
        Formats.save(data, file);
        assertThat(Files.getPosixFilePermissions(file))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("usual"))));

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Formats.save(data, file);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A symbolic link takes a privilege")
    void aLinkIsWrittenThroughWhetherOrNotItsTargetExists() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link.collapsed"), Path.of("target"));

        Formats.save(dataset(), link);
        assertThat(folder.resolve("target")).isEmptyFile();
        Formats.save(data, link);

        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("target")).hasContent(SAVED);
    }

    @Test
    @Timeout(60)
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It needs mkfifo")
    void aPipeIsWrittenInPlace() throws Exception {
        Path pipe = folder.resolve("pipe.collapsed");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Formats.checkWritable(pipe);
        FutureTask<ProfileData> reader = new FutureTask<>(() -> Formats.read(pipe, null));
        Thread.ofPlatform().daemon().start(reader);

        Formats.save(data, pipe);

        assertThat(reader.get().events()).hasSize(1);
        assertThat(Files.isRegularFile(pipe)).isFalse();
    }

    @Test
    void anInterruptedThreadStillSavesAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        try {
            Formats.save(data, folder.resolve("a.collapsed"));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(folder.resolve("a.collapsed")).hasContent(SAVED);
    }

    private void assertRefused(Path file, Class<? extends RuntimeException> type, String... words) {
        assertThatThrownBy(() -> Formats.checkWritable(file)).isInstanceOf(type).hasMessageContainingAll(words);
        assertThatThrownBy(() -> Formats.save(data, file)).isInstanceOf(type).hasMessageContainingAll(words);
    }
}
