package dev.sonde.codec.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.Metric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnFilesTest {
    @Test
    void whatIsWrittenIsReadBackExactly() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            List<ProfileData> profiles = new RandomProfiles(seed).profiles();
            assertThat(Examples.content(JfrReader.read(Examples.file(profiles))))
                    .as("seed %d", seed)
                    .isEqualTo(Examples.content(profiles));
        }
    }

    @Test
    void aProfileWithoutSamplesKeepsTheRest() throws IOException {
        List<ProfileData> empty = List.of(Examples.profile(Metric.LOCK));
        assertThat(JfrReader.read(Examples.file(empty))).isEqualTo(empty);
    }

    @Test
    void aVeryDeepStackSurvives() throws IOException {
        List<ProfileData> deep = List.of(TestProfiles.dataset(new TestProfiles().deep(1, 20_000)));
        assertThat(Examples.content(JfrReader.read(Examples.file(deep)))).isEqualTo(Examples.content(deep));
    }

    @Test
    void aHugeWeightMakesNoHugeFile() throws IOException {
        List<ProfileData> heavy = List.of(TestProfiles.dataset(new TestProfiles().event(Long.MAX_VALUE, "App.main")));
        Path file = Examples.file(heavy);
        assertThat(Files.size(file)).isLessThan(3_000_000);
        assertThat(JfrReader.read(file).getFirst().total()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void filesJoinedEndToEndAreMerged() throws IOException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        JfrWriter.write(List.of(TestProfiles.dataset(new TestProfiles().event(5, "A.a"))), joined);
        JfrWriter.write(List.of(TestProfiles.dataset(new TestProfiles().event(7, "B.b"))), joined);
        assertThat(JfrReader.read(Examples.file(joined.toByteArray()))
                        .getFirst()
                        .events())
                .extracting(event -> event.stack().frame().name() + ' ' + event.weight())
                .containsExactly("A.a 5", "B.b 7");
    }

    @Test
    void aNewerVersionIsRefusedWithTheFix() throws IOException {
        byte[] bytes = Examples.bytes(Examples.allMetrics());
        int version = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("\2\3\4WALL");
        bytes[version]++;
        assertThatThrownBy(() -> JfrReader.read(Examples.file(bytes)))
                .hasMessageContainingAll("version 3", "Upgrade Sonde");
    }
}
