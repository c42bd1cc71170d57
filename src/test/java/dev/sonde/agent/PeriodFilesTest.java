package dev.sonde.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.codec.pprof.Fixtures;
import dev.sonde.model.ProfileData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PeriodFilesTest {
    private static final Instant START = Instant.parse("2026-01-02T03:04:05Z");
    private static final long PID = ProcessHandle.current().pid();

    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Messages messages = new Messages(new PrintStream(err, true, StandardCharsets.UTF_8));

    @TempDir
    Path folder;

    @Test
    void placeholdersWorkWithoutPeriodsToo() {
        AgentOptions options = AgentOptions.parse(AgentOptions.option("file", folder + "/%p-%t-100%%t.txt"));

        options.output().check(options.metrics());
        options.output().deliver(options.metrics().stream().map(Fixtures::rich).toList(), messages);

        assertThat(folder.toFile().list()).containsExactly(PID + "-20260102-030405-100%t.txt");
        assertThat(options.output().files(options.metrics())).isEmpty();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A symbolic link takes a privilege")
    void theOldestPeriodsGoAndNothingElseDoes() throws IOException {
        List<String> others = List.of(
                "a-0" + PID + "-20200101-000000-cpu.collapsed",
                "a-" + PID + "-20200101-000000-cpu.collapsed.bak",
                "a-" + PID + "-20200101-000000-wall.collapsed",
                "a-" + PID + "-20201301-000000-cpu.collapsed");
        for (String name : others) {
            Files.createFile(folder.resolve(name));
        }
        Path link = Files.createSymbolicLink(
                folder.resolve("a-" + PID + "-20200101-000001-cpu.collapsed"), folder.resolve(others.getFirst()));
        Files.createFile(folder.resolve("a-" + PID + "-20200101-000002-cpu.collapsed"));

        IntStream.range(0, 4).forEach(saver("cpu,lock,keep=2", "a-%p-%t.collapsed"));

        assertThat(folder.toFile().list())
                .hasSize(9)
                .containsAll(others)
                .contains(link.getFileName().toString())
                .contains(
                        "a-" + PID + "-20260102-030605-cpu.collapsed", "a-" + PID + "-20260102-030705-lock.collapsed");
        assertThat(err.size()).isZero();
    }

    @Test
    void theBoundTakesInEndedRunsButNotThoseThatLiveOrStillWrite() throws IOException {
        long running = ProcessHandle.current().parent().orElseThrow().pid();
        List<String> others = List.of(
                running + "-20200101-000000.pb.gz",
                "2000000001-20200101-000000.pb.gz",
                "2000000001-20260102-030305.pb.gz");
        for (String name : others) {
            Files.createFile(folder.resolve(name));
        }
        Files.createFile(folder.resolve("2000000002-20200101-000000.pb.gz"));
        Files.createFile(folder.resolve("2000000003-20200101-000100.pb.gz"));

        saver("keep=2", "%p-%t.pb.gz").accept(0);

        assertThat(folder.toFile().list())
                .hasSize(5)
                .containsAll(others)
                .contains("2000000003-20200101-000100.pb.gz", PID + "-20260102-030405.pb.gz");
    }

    @Test
    void theLatestPeriodStaysWhateverItsSizeAndTime() {
        IntStream.of(5, 6, 0).forEach(saver("keepsize=1", "%t.pb.gz"));

        assertThat(folder.toFile().list()).containsExactly("20260102-030405.pb.gz");
    }

    @Test
    void noFileIsOverwritten() {
        IntStream.of(0, 0).forEach(saver("cpu", "%t.pb.gz"));

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("20260102-030405.pb.gz", "20260102-030406.pb.gz");
    }

    @Test
    void aFailingDiskGetsALineAtEachEnd() throws IOException {
        IntConsumer saver = saver("cpu", "gone/%t.pb.gz");

        IntStream.range(0, 3).forEach(saver);
        Files.createDirectory(folder.resolve("gone"));
        saver.accept(3);

        assertThat(folder.resolve("gone/20260102-030705.pb.gz")).isNotEmptyFile();
        assertThat(err.toString(StandardCharsets.UTF_8).lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("does not exist"),
                        line -> assertThat(line).endsWith("are dropped: 3."));
    }

    /** Saves the period that begins so many minutes after the start. */
    private IntConsumer saver(String settings, String name) {
        AgentOptions options =
                AgentOptions.parse(settings + ",every=1m," + AgentOptions.option("file", folder + "/" + name));
        Path file = Objects.requireNonNull(options.output().file());
        PeriodFiles files = new PeriodFiles(options.output(), file, options.metrics(), options.fleet(), messages);
        List<ProfileData> profiles =
                options.metrics().stream().map(Fixtures::rich).toList();
        return minute -> files.save(profiles, START.plusSeconds(60L * minute), false);
    }
}
