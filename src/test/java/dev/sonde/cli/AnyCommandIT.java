package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code run} with a script, and the ways in which the agent's recording begins and ends. */
class AnyCommandIT {
    /** Each argument is a step. */
    static final class Program {
        public static void main(String[] steps) {
            for (String step : steps) {
                switch (step) {
                    case "first" -> first();
                    case "second" -> second();
                    case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(Program::second));
                    case "halt" -> Runtime.getRuntime().halt(9);
                    default -> Work.burn(Long.parseLong(step));
                }
            }
        }

        private static void first() {
            Work.burn(300);
        }

        private static void second() {
            Work.burn(300);
        }
    }

    private final Path folder = Scratch.folder();

    private Jvm.Result agent(String options, String... steps) {
        return Jvm.of(Program.class, steps)
                .agent(options + ",file=out.html")
                .in(folder)
                .run();
    }

    @Test
    void eachJvmOfAScriptHasItsFileAndTheExitCodePassesThrough() throws IOException {
        String script =
                "cd /; \"$0\" -version; \"$0\" -cp \"$1\" \"$2\" first; \"$0\" -cp \"$1\" \"$2\" second; exit 3";
        String java = Jvm.defaultJdk().resolve("bin/java").toString();

        Jvm.Result result = Jvm.sonde(
                        "run",
                        "-f",
                        "it's \"out\".html",
                        "--",
                        "sh",
                        "-c",
                        script,
                        java,
                        Jvm.classPath(),
                        Program.class.getName())
                .in(folder)
                .run();

        assertThat(result.exitCode()).as(result.err()).isEqualTo(3);
        assertThat(result.err())
                .containsPattern("(?s)JVM (\\d+): \\S+ first.*Work.churn.*-\\1.html.*JVM \\d+: \\S+ second")
                .doesNotContain("WARNING");
        try (Stream<Path> files = Files.list(folder)) {
            List<Profile> profiles = files.map(Profile::read).toList();
            assertThat(profiles)
                    .map(profile -> profile.share("*Program.first") > 0.3)
                    .containsExactlyInAnyOrder(true, false);
        }
    }

    @Test
    void aCommandWithoutAJvmSaysSoAndKeepsItsExitCode() {
        Jvm.Result result = Jvm.sonde("run", "--", "sh", "-c", "exit 5").run();

        assertThat(result.exitCode()).isEqualTo(5);
        assertThat(result.err()).contains("started no JVM", "daemon");
    }

    @Test
    void workInShutdownHooksIsInTheProfile() {
        agent("cpu", "hook").succeeded();

        assertThat(Profile.read(folder.resolve("out.html"))
                        .focus("*Program.second")
                        .total())
                .isGreaterThan(200_000_000);
    }

    @Tag("long")
    @Test
    void aHaltLeavesWhatWasGatheredUntilShortlyBefore() {
        assertThat(agent("cpu", "first", "4000", "halt").exitCode()).isEqualTo(9);

        Profile left = Profile.read(folder.resolve("out.html"));
        assertThat(left.share("*Program.first")).isPositive();
        assertThat(left.toString()).contains("had not ended in order");
    }

    @Tag("long")
    @Test
    void aDelayAndADurationBoundTheRecording() {
        agent("cpu,delay=1500ms,duration=1s", "first", "4000", "second").succeeded();

        Profile middle = Profile.read(folder.resolve("out.html"));
        assertThat(middle.duration().toMillis()).isBetween(950L, 1500L);
        assertThat(middle.share("*Work.burn")).isGreaterThan(0.5);
        assertThat(middle.share("*Program.first") + middle.share("*Program.second"))
                .isZero();
        assertThat(agent("delay=1h", "first").succeeded().err()).contains("before the delay");
    }
}
