package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as other tools write it. */
class OthersTextTest {
    @TempDir
    Path folder;

    private Profile read(String text, Metric metric) throws IOException {
        return Profile.read(
                Files.writeString(folder.resolve("in.collapsed"), text).toString(), metric);
    }

    private Profile read(String text) throws IOException {
        return read(text, Metric.CPU);
    }

    @Test
    void decimalWeightsKeepTheirShares() throws IOException {
        assertThat(read("main;a 1.5\nmain;b 2.5\n").share("a")).isEqualTo(0.375);
        assertThat(read("main;a 0.0003\nmain;b .0005\n", Metric.ALLOC).share("a"))
                .isCloseTo(0.375, within(1e-5));
    }

    @Test
    void aDifferentialFileGivesItsLaterProfileAndSaysSo() throws IOException {
        Profile later = read("main;a 10 90\nmain;b 90 10\n");

        assertThat(later.share("a")).isEqualTo(0.9);
        assertThat(later.toString()).contains("differential file");
        assertThat(read("main;worker 10 90\nmain;b 10\n").share("worker 10")).isEqualTo(0.9);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Lcom/a/B;::m",
                "Lcom/a/B;.m",
                "Lcom/a/B:::m_[j]",
                "com/a/B:.m_[j]",
                "Lcom/a/B:.m",
                "int com.a.B.m(long, java.lang.String[])"
            })
    void aPerfMapsNamesBecomeTheUsualOnes(String name) throws IOException {
        Profile profile = read("java;" + name + ";write 5\njava;Lcom/a/C;::m 3\n");

        assertThat(profile.samples().findFirst().orElseThrow().frames())
                .extracting(frame -> frame.name())
                .containsExactly("write", "com.a.B.m", "java");
        assertThat(profile.share("com.a.B.m")).isEqualTo(0.625);
    }

    @Test
    void aLibraryThatIsUnpackedUnderRandomNamesComparesAsOne() throws IOException {
        Profile before = read("main;librocksdbjni8812345678123.so+0x1a0 700\nmain;b 300\n");
        Profile after = read("main;librocksdbjni1709876543.so+0x1a0 400\nmain;b 600\n");

        assertThat(after.diff(before).toString())
                .contains("librocksdbjni*.so+0x1a0", "30.0")
                .doesNotContain("1709876543");
    }

    @Test
    void pprofsOldTextIsNamed() {
        assertThatThrownBy(() -> read("heap profile: 1: 8 [2: 16] @ heap/1048576\n1: 8 [2: 16] @ 0x1 0x2\n"))
                .hasMessageContainingAll("pprof's old text", "go tool pprof -proto");
    }
}
