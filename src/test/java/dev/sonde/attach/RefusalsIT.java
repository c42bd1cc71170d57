package dev.sonde.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import workloads.Resident;

/** What must not be attached to is told from outside. */
@Timeout(120)
class RefusalsIT {
    private static Jvm resident(String... flags) {
        return Jvm.bare("-cp", Jvm.testClasses().toString(), Resident.class.getName())
                .flags(flags);
    }

    private static void assertRefused(long pid, String cause) {
        assertThatIllegalStateException()
                .isThrownBy(() -> Targets.find(Long.toString(pid)))
                .withMessageContaining(Long.toString(pid))
                .withMessageContaining(cause)
                .withMessageNotContaining("\n");
    }

    private static String status(long pid) throws IOException {
        return Files.readString(Path.of("/proc/" + pid + "/status"));
    }

    /** A stopped process keeps any signal pending, where it can be seen. */
    private static void stop(long pid) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("bash", "-c", "kill -STOP " + pid).start().waitFor())
                .isZero();
        while (!status(pid).contains("State:\tT")) {
            Thread.sleep(10);
        }
    }

    @Test
    void aProcessThatIsNotJavaGetsOneLineAndNoSignal() throws Exception {
        Process other = new ProcessBuilder("sleep", "600").start();
        try {
            stop(other.pid());

            Jvm.Result result = Jvm.sonde("attach", Long.toString(other.pid())).run();

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err()).contains("(sleep) is not a JVM").hasLineCount(1);
            assertThat(status(other.pid())).containsPattern("ShdPnd:\t0+\n").containsPattern("SigPnd:\t0+\n");
        } finally {
            other.destroyForcibly().waitFor();
        }
        assertRefused(other.pid(), "There is no process");
    }

    @Test
    void aStoppedJvmAndItsThreadsAreRefused() throws Exception {
        try (Fork jvm = resident().start().awaitOutput("ready")) {
            long pid = jvm.handle().pid();
            assertThat(Targets.find(Long.toString(pid))).hasToString(pid + " (workloads.Resident)");

            stop(pid);

            assertRefused(pid, "kill -CONT");
            try (Stream<Path> tasks = Files.list(Path.of("/proc/" + pid + "/task"))) {
                long thread = tasks.mapToLong(
                                task -> Long.parseLong(task.getFileName().toString()))
                        .filter(id -> id != pid)
                        .min()
                        .orElseThrow();
                assertRefused(thread, "is a thread of process " + pid);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:+UsePerfData, -XX:+DisableAttachMechanism",
        "-XX:-UsePerfData, -XX:+DisableAttachMechanism",
        "-XX:+UsePerfData, -XX:-EnableDynamicAgentLoading"
    })
    void aJvmThatForbidsItIsRefusedEvenIfTheFlagIsInAFile(String counters, String flag, @TempDir Path folder)
            throws IOException {
        Files.writeString(folder.resolve("flags"), flag);
        try (Fork jvm = resident(counters, "@flags").in(folder).start().awaitOutput("ready")) {
            assertRefused(jvm.handle().pid(), flag);
        }
    }

    @Test
    void anotherUsersProcessIsRefused() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root") && Files.exists(Path.of("/usr/bin/setpriv")));
        Process other = new ProcessBuilder("setpriv", "--reuid=65534", "sh", "-c", "echo; exec sleep 600").start();
        try {
            assumeTrue(other.getInputStream().read() >= 0);
            assertRefused(other.pid(), "another user");
        } finally {
            other.destroyForcibly().waitFor();
        }
    }

    @Test
    void aNameThatNoJvmHasIsRefused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Targets.find(UUID.randomUUID().toString()))
                .withMessageContaining("No JVM is named");
    }

    @Test
    @Tag("long")
    void oldJvmsAreRefusedAndSoIsANameThatTwoShare(@TempDir Path folder) throws IOException {
        Optional<Path> old = Stream.ofNullable(new File("/usr/lib/jvm").listFiles())
                .flatMap(Stream::of)
                .map(File::toPath)
                .filter(home -> home.toString().matches(".*-(17|21)-.*") && Files.exists(home.resolve("bin/javac")))
                .findFirst();
        assumeTrue(old.isPresent());
        String name = "Old" + UUID.randomUUID().toString().replace("-", "");
        Path source = Files.writeString(folder.resolve(name + ".java"), """
                class Old {
                    public static void main(String[] arguments) throws Exception {
                        System.out.println("ready");
                        Thread.sleep(600_000);
                    }
                }
                """);
        try (Fork one = Jvm.bare(source.toString()).jdk(old.get()).start();
                Fork two = Jvm.bare("-XX:-UsePerfData", source.toString())
                        .jdk(old.get())
                        .start()) {
            assertRefused(one.awaitOutput("ready").handle().pid(), "needs 22 or newer");
            assertRefused(two.awaitOutput("ready").handle().pid(), "needs 22 or newer");
            assertThatIllegalStateException()
                    .isThrownBy(() -> Targets.find(name))
                    .withMessageContaining("2 JVMs are named");
        }
    }
}
