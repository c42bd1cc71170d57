package dev.sonde.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Compiles and runs each {@code java} block of the documentation. A block is imports and statements, and may use the
 * names of {@link StandIns} and the packages of {@link #IMPORTED}. Errors give the line numbers of its page.
 */
class JavaExamplesIT {
    private static final List<String> IMPORTED = List.of(
            "dev.sonde",
            "dev.sonde.sample",
            "java.io",
            "java.nio.file",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.function",
            "java.util.stream");

    private final Path classes = Scratch.folder();
    private final String classPath = String.join(File.pathSeparator, classes.toString(), Jvm.classPath());

    @TestFactory
    Stream<DynamicTest> everyJavaBlockCompilesAndRuns() throws IOException {
        List<Block> blocks = Block.all().stream()
                .filter(block -> block.language().equals("java"))
                .toList();
        assertThat(blocks).extracting(Block::page).contains(Path.of("README.md"), Path.of("docs/library.md"));

        compile(blocks);
        Jvm.Result result = Jvm.bare("--enable-native-access=ALL-UNNAMED", "-cp", classPath, StandIns.class.getName())
                .flags("-Djava.awt.headless=true")
                .with(blocks.stream().map(JavaExamplesIT::className).toArray(String[]::new))
                .run()
                .succeeded();

        return blocks.stream()
                .map(block -> dynamicTest(
                        block.place(),
                        () -> assertThat(result.out().contains(StandIns.success(className(block))))
                                .withFailMessage(() -> block.place() + " failed:\n" + result.err())
                                .isTrue()));
    }

    private void compile(List<Block> blocks) throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("--release", "22", "-proc:none", "-cp", classPath, "-d", classes.toString()));
        for (Block block : blocks) {
            Path file = classes.resolve(className(block) + ".java");
            arguments.add(Files.writeString(file, source(block)).toString());
        }
        StringWriter errors = new StringWriter();
        PrintWriter out = new PrintWriter(errors, true);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));

        assertThat(status)
                .withFailMessage(() -> errors + "A name that an example takes as given belongs in " + StandIns.class)
                .isZero();
    }

    private static String className(Block block) {
        return block.place().replaceAll("\\W", "_");
    }

    private static String source(Block block) {
        StringBuilder imports = new StringBuilder(
                IMPORTED.stream().map(name -> "import " + name + ".*;").collect(joining()));
        StringBuilder body = new StringBuilder("\n".repeat(block.line()));
        for (String line : block.lines()) {
            // Java 22 cannot import a module. The packages that it would bring are imported already.
            if (line.startsWith("import ") && !line.startsWith("import module ")) {
                imports.append(line, 0, line.indexOf(';') + 1);
            }
            body.append(line.startsWith("import ") ? "" : line).append('\n');
        }
        return "%s public class %s extends %s { protected void example() throws Throwable {%s}}"
                .formatted(imports, className(block), StandIns.class.getName(), body);
    }
}
