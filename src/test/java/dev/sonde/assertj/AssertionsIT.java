package dev.sonde.assertj;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Scratch;
import dev.sonde.testing.Work;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Obstacle.API)
class AssertionsIT {
    private static final String SONDE = Jvm.jar().toString();
    private static final String ASSERTJ = Stream.of(Jvm.classPath().split(File.pathSeparator))
            .filter(entry -> new File(entry).getName().matches("(assertj-core|byte-buddy)-.*\\.jar"))
            .collect(Collectors.joining(File.pathSeparator));
    private static final String BOTH = SONDE + File.pathSeparator + ASSERTJ;

    private static final String PROGRAM = """
            package app;
            import dev.sonde.*;
            import dev.sonde.assertj.*;
            import java.nio.file.Path;
            public class Main {
                static class Cache { static void evict() {} }
                public static void main(String[] arguments) {
                    Profile profile = Profile.read(Path.of("run.collapsed"));
                    ProfileAssertions.assertThat(profile).spendsAtMost(0, "Cache.evict");
                    var softly = new ProfileSoftAssertions();
                    softly.assertThat(profile).spendsAtMost(0.1, "Job.run").spendsAtMost(0.1, "Cache.evikt");
                    softly.assertionErrorsCollected().forEach(error -> System.out.println(error.getMessage()));
                }
            }
            """;

    private final Path folder = Scratch.folder();

    @Forked
    void aPoolsWorkIsJudgedOnlyOnceItIsInScope() throws Exception {
        Settings fine = Settings.cpu().interval(Duration.ofMillis(1));
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            pool.submit(Work::churn).get();
            Runnable work = () -> Work.burn(Work.CLOCK_IS_COARSE ? 1500 : 300);
            Profile strayed = Sonde.profile(fine, () -> pool.submit(work).get());
            Profile wrapped =
                    Sonde.profile(fine, () -> pool.submit(Sonde.wrap(work)).get());
            Path saved = folder.resolve("strayed.html");
            strayed.save(saved);

            for (Profile profile : List.of(strayed, Profile.read(saved))) {
                assertThatThrownBy(() -> assertThat(profile).spendsAtMost(0.1, "Work.burn"))
                        .hasMessageContainingAll("Most of the work ran outside", "pool-");
            }
            assertThat(wrapped).spendsAtLeast(0.5, "Work.burn").totalsAtMost(Duration.ofSeconds(5));
            assertThatThrownBy(() -> assertThat(wrapped).totalsAtMost(Duration.ofMillis(50)))
                    .hasMessageContainingAll("but found", "Work.burn", "file:");
        }
    }

    @Test
    void hardAndSoftAssertionsWorkOnTheModulePath() throws IOException {
        write(
                "module-info.java",
                "module app { requires dev.sonde; requires org.assertj.core; requires net.bytebuddy; }");
        write("Main.java", PROGRAM);
        compile("-p", BOTH, path("module-info.java"), path("Main.java"));

        assertJudges(Jvm.bare("-p", BOTH + File.pathSeparator + path("out"), "-m", "app/app.Main"));
    }

    @Test
    @Tag("long")
    void aProgramThatIsRunFromSourceHasItsMethodsFound() throws IOException {
        write("Main.java", PROGRAM.replace("package app;", ""));

        assertJudges(Jvm.bare("-cp", BOTH, "Main.java"));
    }

    @Test
    @Tag("long")
    void theModuleIsImportedWithNoAssertJPresent() throws IOException {
        assumeTrue(Runtime.version().feature() >= 25);
        write("Main.java", "import module dev.sonde; void main() { IO.println(Settings.wall()); }");

        Jvm java = Jvm.bare("-p", SONDE, "--add-modules=dev.sonde", "Main.java");
        assertThat(java.in(folder).run().succeeded().out()).startsWith("wall");
    }

    @Test
    @Tag("long")
    void jshellsOwnMethodsExist() throws IOException {
        write("run.collapsed", "Job.run 100\n");
        write("script.jsh", """
                class Cache { static void evict() {} }
                void job() { Cache.evict(); }
                var profile = dev.sonde.Profile.read(java.nio.file.Path.of("run.collapsed"));
                void check(String pattern) {
                    job();
                    dev.sonde.assertj.ProfileAssertions.assertThat(profile).spendsAtMost(0, pattern);
                    System.out.println("passed " + pattern);
                }
                check("Cache.evict");
                check("Cache.evikt");
                /exit
                """);

        Jvm.Result result = Jvm.bare("-m", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider")
                .flags("-XX:TieredStopAtLevel=1", "-Djava.util.prefs.userRoot=" + folder)
                .with("--class-path", BOTH, "script.jsh")
                .in(folder)
                .run();
        assertThat(result.out() + result.err()).contains("passed Cache.evict", "Cache has no such method");
    }

    private void assertJudges(Jvm java) throws IOException {
        write("run.collapsed", "Job.run 100\n");

        assertThat(java.flags("-XX:TieredStopAtLevel=1")
                        .in(folder)
                        .run()
                        .succeeded()
                        .out())
                .contains("but found 100.0%", "Main$Cache has no such method", "Main.main-failed.html");
    }

    private void compile(String... arguments) {
        String[] line = Stream.concat(Stream.of("-proc:none", "-d", path("out")), Stream.of(arguments))
                .toArray(String[]::new);
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, line))
                .isZero();
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }
}
