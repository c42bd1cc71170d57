package dev.sonde.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Launch;
import dev.sonde.testing.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the example of docs/junit.md wherever Sonde and JUnit may lie. */
class GuideIT {
    private static final Path CLASSES = Scratch.folder();
    private static final String EXAMPLE = "PowersTest";

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("docs/junit.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @BeforeAll
    static void compileTheExample() throws IOException {
        assertThat(blocks("java")).hasSize(1);
        Path source = Files.writeString(
                CLASSES.resolve(EXAMPLE + ".java"), blocks("java").getFirst());
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(System.out, System.err, "--release=22", "-proc:none", "-cp", Jvm.classPath(), "" + source))
                .isZero();
    }

    private static String path(Object... entries) {
        return Stream.of(entries).map(Object::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private static String junit() {
        Predicate<String> isJunit =
                Pattern.compile("(junit-|opentest4j|apiguardian)[^/]*\\.jar$").asPredicate();
        return path(Stream.of(Jvm.classPath().split(File.pathSeparator))
                .filter(isJunit)
                .toArray());
    }

    private static Jvm example(String... flags) {
        return Jvm.bare(flags).with(Launch.class.getName(), EXAMPLE).flags("-XX:TieredStopAtLevel=1");
    }

    private static void assertItRuns(Jvm jvm) {
        Run run = Run.of(jvm).passed(2);

        assertThat(run.profile("printing").share("BigInteger.toString")).isPositive();
        assertThat(run.one("sonde.profile", "waiting")).endsWith("sonde/PowersTest.waiting.html");
        assertThat(run.result().err()).isEmpty();
    }

    private static Jvm asModule(String modulePath, String classPath) {
        return example("-p", modulePath, "--add-modules=ALL-MODULE-PATH", "-cp", classPath)
                .flags("--enable-native-access=dev.sonde");
    }

    @Test
    void theExampleRunsWithSondeAndJunitAsModules() {
        assertItRuns(asModule(path(Jvm.jar(), junit()), path(CLASSES, Jvm.testClasses())));
    }

    @Test
    void theExampleRunsWithSondeAsAModuleAndJunitOnTheClassPath() {
        assertItRuns(asModule(path(Jvm.jar()), path(CLASSES, Jvm.testClasses(), junit()))
                .flags("--add-reads=dev.sonde=ALL-UNNAMED"));
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"5.8.2", "6.1.3"})
    void theGuidesMavenProjectWorksWithOtherReleasesOfJunit(String release) throws IOException {
        Path project = Scratch.folder();
        Path tests = Files.createDirectories(project.resolve("src/test/java"));
        Files.copy(CLASSES.resolve(EXAMPLE + ".java"), tests.resolve(EXAMPLE + ".java"));
        String sonde = blocks("xml")
                .getFirst()
                .replace("<scope>test</scope>", "<scope>system</scope><systemPath>" + Jvm.jar() + "</systemPath>");
        String surefire = blocks("xml").getLast().replace("<configuration>", "<version>3.6.1</version><configuration>");
        Files.writeString(project.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>example</groupId><artifactId>powers</artifactId><version>1</version>
                  <properties><maven.compiler.release>22</maven.compiler.release></properties>
                  <dependencies>
                    %s
                    <dependency>
                      <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId>
                      <version>%s</version><scope>test</scope>
                    </dependency>
                  </dependencies>
                  <build><plugins>
                    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
                    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
                    %s
                  </plugins></build>
                </project>
                """.formatted(sonde, release, surefire));

        // The shell drops the command line of the JVM that it is given to start.
        Jvm.Result result = Jvm.bare()
                .under("env", "JAVA_HOME=" + Jvm.defaultJdk(), "sh", "-c", "exec mvn -B -q test -Dsonde.tests=cpu")
                .in(project)
                .limit(Duration.ofMinutes(3))
                .run()
                .succeeded();

        assertThat(result.file("target/sonde/index.html")).contains("printing()", "waiting(Recorder)");
        assertThat(result.file("target/sonde/PowersTest.printing.html")).contains("BigInteger");
    }
}
