package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.codec.otlp.LoopbackCollector;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workloads.LateSettings;

/** Many of the JDK's classes read a property once, as they are initialised. Sonde must leave that to the program. */
class LateSettingsIT {
    /** What Sonde may have the JDK read: facts of the system, and switches of the machinery that it needs. */
    private static final List<String> HARMLESS = List.of(
            "java\\.(home|io\\.tmpdir|specification\\.version|vm\\.name|vm\\.info)",
            "os\\.(name|arch)|user\\.home|sun\\.(arch\\.data\\.model|jnu\\.encoding)",
            "(java\\.lang|jdk\\.internal)\\.foreign\\..*|jextract\\..*|jdk\\.incubator\\.foreign\\..*",
            "java\\.lang\\.invoke\\..*|jdk\\.(invoke|methodHandle|reflect|image|internal\\.lambda)\\..*",
            "java\\.nio\\.file\\.spi\\.DefaultFileSystemProvider|jdk\\.net\\.file\\.ftpfallback",
            "java\\.util\\.secureRandomSeed|jdk\\.traceVirtualThreadLocals|sonde\\..*",
            // How the program was launched, which tells its own code.
            "java\\.class\\.path|jdk\\.module\\.(path|main\\.class)|sun\\.java\\.command",
            // The JDK sorts as it links any downcall.
            "java\\.util\\.Arrays\\.useLegacyMergeSort",
            // Opening any jar reads these.
            "jdk\\.(jar|util\\.jar|util\\.zip)\\..*|java\\.security\\.(auth\\.)?debug|sun\\.nio\\.fs\\..*");

    /** The JDK reads these for any look at the environment. */
    private static final String FOR_ENVIRONMENT = "jdk\\.lang\\.Process\\..*";

    private static Path watcher() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", LateSettings.class.getName());
        Path jar = Scratch.folder().resolve("watcher.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }

    /** The properties that were read before the program made its settings, all of which must take effect. */
    private static List<String> readUnder(String options, int millis) throws IOException {
        Path security = Files.writeString(Scratch.folder().resolve("late.security"), "late=secured");
        Jvm jvm = Jvm.bare("-cp", Jvm.testClasses().toString(), LateSettings.class.getName())
                .with(Integer.toString(millis), security.toString())
                .flags("-javaagent:" + watcher(), "--enable-native-access=ALL-UNNAMED");
        List<String> lines = (options.isEmpty() ? jvm : jvm.agent(options))
                .run()
                .succeeded()
                .out()
                .lines()
                .toList();

        assertThat(lines.getLast()).isEqualTo("7 5 IPv4 Asia/Kathmandu OwnLogManager secured");
        return List.of(lines.getFirst().split(" ", -1));
    }

    private static List<String> readBecauseOf(String options, int millis) throws IOException {
        List<String> read = new ArrayList<>(readUnder(options, millis));
        assertThat(read).contains("os.arch");
        read.removeAll(readUnder("", 30));
        read.removeIf(property -> HARMLESS.stream().anyMatch(property::matches));
        return read;
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu:1ms,wall,lock,alloc,live,file=out.jfr", "cpu,wall,lock,engine=portable,summary"})
    void noMetricFixesASettingOfTheJdks(String options) throws IOException {
        assertThat(readBecauseOf(options, 1000)).isEmpty();
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"html", "jfr", "pb.gz", "collapsed", "txt"})
    void noFileThatIsWrittenWhileTheProgramRunsFixesOne(String extension) throws IOException {
        assertThat(readBecauseOf("cpu,alloc,every=1s,keep=1,summary,file=%p-%t." + extension, 2500))
                .isEmpty();
    }

    @Tag("long")
    @Test
    void theFirstPushWaitsUntilTheProgramHasStarted() throws IOException {
        try (LoopbackCollector collector = new LoopbackCollector()) {
            assertThat(readBecauseOf("every=1s,otlp=" + collector.address(), 2000))
                    .allMatch(property -> property.matches(FOR_ENVIRONMENT));
            assertThat(collector.received()).hasSizeGreaterThan(1);
        }
    }
}
