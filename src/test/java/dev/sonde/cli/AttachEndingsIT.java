package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.Profile;
import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The ways in which a visit ends, and how it looks on a terminal. */
@Tag("long")
class AttachEndingsIT {
    /** A shell's background job ignores SIGINT, and so would every JVM that it starts. */
    private static Fork recording(Host host) {
        return Host.sonde("attach", "-e", "wall", "-d", "1h", host.pid())
                .under("env", "--default-signal=INT", "bash", "-c", "exec \"$@\" 2>&1", "bash")
                .start();
    }

    private static Profile saved(Fork command) {
        return Profile.read(command.await().succeeded().folder().resolve("sonde.html"));
    }

    @Test
    void ofTwoAtOnceCtrlCEndsOneAndTheProgramsExitTheOtherAndBothSave() throws Exception {
        try (Host host = new Host(Host.plain());
                Fork first = recording(host);
                Fork second = recording(host)) {
            first.awaitOutput("recording");
            second.awaitOutput("recording");
            Thread.sleep(500);

            Host.signal("INT", first.handle().pid());
            Profile interrupted = saved(first);
            host.endsUndisturbed();

            assertThat(interrupted.share("Resident.main")).isPositive();
            assertThat(interrupted.duration()).isLessThan(Duration.ofMinutes(1));
            assertThat(saved(second).share("Resident.main")).isPositive();
            assertThat(second.await().out()).contains("the program ended");
        }
    }

    @Test
    @Timeout(60)
    void whenTheCommandIsKilledTheTargetStopsRecording() throws Exception {
        try (Host host = new Host(Host.plain())) {
            try (Fork command = recording(host)) {
                command.awaitOutput("recording");
                assertThat(host.threads()).contains("sonde-engine");
            }

            while (host.threads().stream().anyMatch(name -> name.startsWith("sonde-"))) {
                Thread.sleep(50);
            }
            host.endsUndisturbed();
        }
    }

    @Test
    void whenTheTargetIsKilledTheCommandSaysSoAndWritesNothing() throws Exception {
        try (Host host = new Host(Host.plain());
                Fork command = recording(host)) {
            command.awaitOutput("recording");

            Host.signal("KILL", Long.parseLong(host.pid()));

            Jvm.Result result = command.await();
            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.out()).contains("ended before it could answer").hasLineCount(2);
            assertThat(result.folder()).isEmptyDirectory();
        }
    }

    @Test
    void topAndTheProgressBarDrawOnlyOnATerminal() throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/script")));
        try (Host host = new Host(Host.plain())) {
            String piped = Host.sonde("top", "-e", "wall", "-d", "1.1", host.pid())
                    .run()
                    .succeeded()
                    .out();
            String top = onTerminal(Host.sonde("top", "-e", "wall", "-d", "0.3", host.pid()));
            String attach = onTerminal(Host.sonde("attach", "-d", "0.3", host.pid()));

            assertThat(piped)
                    .containsSubsequence("Wall profile", "Wall profile", "LockSupport.park")
                    .doesNotContain("\033");
            assertThat(top).containsSubsequence("\033[?1049h", "\033[H", "Wall profile", "\033[?1049l", "Wall profile");
            assertThat(attach).containsSubsequence("\r[", "Ctrl-C", "\r\033[K", "CPU profile");
            host.endsUndisturbed();
        }
    }

    private static String onTerminal(Jvm command) {
        return command.under("bash", "-c", "TERM=xterm SHELL=$BASH script -qec \"${*@Q}\" /dev/null", "bash")
                .run()
                .succeeded()
                .out();
    }
}
