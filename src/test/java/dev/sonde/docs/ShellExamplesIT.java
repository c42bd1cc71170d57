package dev.sonde.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sonde.codec.Formats;
import dev.sonde.model.TestProfiles;
import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import workloads.Resident;

/**
 * Runs the documentation's commands that start with {@code java}, {@code jshell} or {@code unzip}, with or without a
 * {@code $} before them. Each block has a folder with {@code sonde.jar}, {@code target/sonde.jar} and {@code app.jar}.
 * What follows a {@code jshell>} prompt is typed in. The pid 4242 stands for a JVM that is started for the block, and
 * {@code before.jfr} and {@code after.jfr} are profiles.
 */
@Tag("long")
class ShellExamplesIT {
    /** JMH takes minutes and warns by itself, so its commands are left to {@code SondeProfilerIT}. */
    private static final Pattern COMMAND = Pattern.compile("(?:\\$ )?((?:java|jshell|unzip) (?!.*jmh.Main).*)");

    private static final Pattern OUTPUT_FILE = Pattern.compile("(?:-f |file=)([\\w.]+)");
    private static final String PID = "4242";
    private static final String PROMPT = "jshell> ";

    /** The words of a documented answer of jshell's, up to its first figure or path. */
    private static final Pattern ANSWER = Pattern.compile("(?:\\S+ (?===>)|(?=Flame graph))([^\\d/]*).*");

    /** The first argument is the JDK's launcher. jshell gets no user's settings, and time to start on a busy machine. */
    private static final String PRELUDE = """
            set -e
            PATH=$(dirname "$1"):$PATH
            unset DISPLAY WAYLAND_DISPLAY
            jshell() {
                [[ $* == *--execution* ]] || set -- "$@" --execution 'jdi:hostname(127.0.0.1),timeout(60000)'
                command jshell -J-Djava.util.prefs.userRoot=. -R-Djava.io.tmpdir=. "$@"
            }
            """;

    /** The program in {@code app.jar}. */
    public static final class App {
        public static void main(String[] arguments) {
            Work.burn(100);
        }
    }

    @TestFactory
    Stream<DynamicTest> everyCommandEndsWellWithoutAWarning() throws IOException {
        List<Block> blocks =
                Block.all().stream().filter(block -> !commands(block).isEmpty()).toList();
        assertThat(blocks).extracting(Block::page).contains(Path.of("README.md"), Path.of("docs/jshell.md"));

        return blocks.stream().map(block -> dynamicTest(block.place(), () -> run(block)));
    }

    private static void run(Block block) throws IOException {
        String commands = String.join("\n", commands(block));
        if (!commands.contains(PID)) {
            run(block, commands);
            return;
        }
        Jvm program = Jvm.bare("-cp", Jvm.testClasses().toString(), Resident.class.getName());
        try (Fork target = program.start().awaitOutput("ready")) {
            String pid = Long.toString(target.handle().pid());
            run(block, commands.replace(PID, pid).replaceAll(" -d \\w+", " -d 200ms"));
        }
    }

    private static void run(Block block, String commands) throws IOException {
        String typed = block.lines().stream()
                .filter(line -> line.startsWith(PROMPT))
                .map(line -> line.substring(PROMPT.length()) + '\n')
                .collect(joining());
        assumeTrue(!typed.contains("import module") || Runtime.version().feature() >= 25);

        Jvm.Result result = Jvm.bare()
                .under("bash", "-c", PRELUDE + commands, "bash")
                .in(folder())
                .input(typed)
                .run()
                .succeeded();

        assertThat(result.out() + result.err()).doesNotContain("WARNING", "|  Error", "|  Exception");
        OUTPUT_FILE
                .matcher(commands)
                .results()
                .forEach(file ->
                        assertThat(result.folder().resolve(file.group(1))).isNotEmptyFile());
        if (!typed.isEmpty()) {
            assertThat(result.out()).containsSubsequence(groups(ANSWER, block));
        }
    }

    private static List<String> commands(Block block) {
        return block.language().equals("java") ? List.of() : groups(COMMAND, block);
    }

    private static List<String> groups(Pattern pattern, Block block) {
        return block.lines().stream()
                .map(pattern::matcher)
                .filter(Matcher::matches)
                .map(line -> line.group(1))
                .toList();
    }

    private static Path folder() throws IOException {
        Path folder = Scratch.folder();
        Files.copy(Jvm.jar(), folder.resolve("sonde.jar"));
        Files.copy(Jvm.jar(), Files.createDirectory(folder.resolve("target")).resolve("sonde.jar"));
        Formats.save(TestProfiles.large(100, 10), folder.resolve("before.jfr"));
        Formats.save(TestProfiles.large(200, 20), folder.resolve("after.jfr"));
        String app = folder.resolve("app.jar").toString();
        String classes = Jvm.testClasses().toString();
        String[] arguments = {
            "-cfe", app, App.class.getName(), "-C", classes, file(App.class), "-C", classes, file(Work.class)
        };
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        return folder;
    }

    private static String file(Class<?> type) {
        return type.getName().replace('.', '/') + ".class";
    }
}
