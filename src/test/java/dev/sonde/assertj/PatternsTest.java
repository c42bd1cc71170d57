package dev.sonde.assertj;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sonde.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PatternsTest extends Fixture {
    private static final AtomicBoolean INITIALISED = new AtomicBoolean();

    private final Profile profile = profile(300, 200);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Lexer.rewind",
                "Fixture$Lexer::rewind",
                "dev.sonde.assertj.PatternsTest.Idle.rest",
                "Idle",
                "Idle.<init>",
                "Idle.re*",
                "*Idle.rest",
                "Idle.lambda$rest$0",
                "rewind",
                "Pattern.compile",
                "java.util.regex.*",
                "SoftAssertions.assertSoftly",
                "malloc",
                "[truncated]",
                "[unknown native frames]"
            })
    void aMethodThatExistsButWasNeverSampledSpendsNothing(String pattern) {
        assertThat(profile).spendsAtMost(0, pattern);

        assertThat(INITIALISED).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Fixture.Lexer.rewnd | The nearest are: rewind,
            Lexr.scan           | no method on the class path
            exer.scan           | no method on the class path
            com.acme.*          | no method on the class path
            [trunkated]         | no method on the class path
            Idle.rewind         | write dev.sonde.assertj.Fixture$Lexer.rewind
            java.util.List.size | java.util.List.size is abstract
            """)
    void aPatternThatNoFrameCouldMatchFailsWithItsFix(String pattern, String fix) {
        assertThatThrownBy(() -> assertThat(profile).spendsAtMost(0.5, pattern))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("names no method", pattern, fix);
    }

    @Test
    void aMethodThatOnlyTheBaselineHasExists() {
        assertThat(profile(500, 0)).spendsNoMoreThan(profile, 0, "app.Store.put");
    }

    @Test
    void classesAreFoundThroughTheManifestOfAJarOfTheContextLoaderPastDamagedFiles() throws IOException {
        Path classes = Files.createDirectories(folder.resolve("my classes"));
        byte[] file;
        try (InputStream in = Lexer.class.getResourceAsStream("Fixture$Lexer.class")) {
            file = new String(in.readAllBytes(), ISO_8859_1)
                    .replace("Lexer", "Mixer")
                    .getBytes(ISO_8859_1);
        }
        Files.write(classes.resolve("Fixture$Mixer.class"), file);
        Files.write(folder.resolve("Mixer.class"), Arrays.copyOf(file, 100));
        Files.writeString(folder.resolve("bad.jar"), "no jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, "boot.jar gone.jar bad.jar ./ my%20classes/");
        Path jar = folder.resolve("boot.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();

        assertThatThrownBy(() -> assertThat(profile).spendsAtMost(0, "Mixer.rewind"))
                .hasMessageContaining("names no method");
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(profile).spendsAtMost(0, "Mixer.rewind");
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    static final class Idle extends Lexer {
        static {
            INITIALISED.set(true);
        }

        Runnable rest() {
            return () -> INITIALISED.set(true);
        }
    }
}
