package dev.sonde.codec.pprof;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sonde.codec.Formats;
import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.Event;
import dev.sonde.model.InputLimits;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.Metric;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PprofTest {
    @Test
    void allMetricsComeBackFromOneFileWithEverythingThatTheyHold(@TempDir Path folder) {
        List<ProfileData> saved = Stream.of(Metric.LOCK, Metric.WALL, Metric.CPU, Metric.LIVE, Metric.ALLOC)
                .map(Fixtures::rich)
                .toList();
        Path file = folder.resolve("all.pb.gz");
        Formats.save(saved, file);

        assertThat(Formats.readAll(file, Metric.CPU).stream().map(PprofTest::facts))
                .containsExactlyElementsOf(saved.stream().map(PprofTest::facts).toList());
    }

    @Test
    void aProfileWithoutSamplesComesBack() throws IOException {
        ProfileData empty = TestProfiles.dataset();

        assertThat(read(unpacked(empty))).containsExactly(empty);
    }

    @Test
    void aCutOffFileKeepsItsFirstSamplesAndSaysWhereItEnds(@TempDir Path folder) throws IOException {
        TestProfiles make = new TestProfiles();
        Event[] events = IntStream.range(0, 5000)
                .mapToObj(i -> make.event(1, "Main.main", "Work.step" + i))
                .toArray(Event[]::new);
        Path file = folder.resolve("cut.pb.gz");
        Formats.save(TestProfiles.dataset(events), file);
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length / 2));

        ProfileData kept = Formats.read(file, null);

        assertThat(kept.total()).isBetween(2000L, 3000L);
        assertThat(kept.events()).allMatch(event -> event.stack().frame().name().startsWith("Work.step"));
        assertThat(kept.provenance().warnings()).singleElement().asString().contains("cut.pb.gz", "at byte", "cut off");
    }

    @Test
    void aFileCutOffBeforeItsFirstSampleIsRefusedWithPlaceAndCause() throws IOException {
        byte[] start = Arrays.copyOf(unpacked(Fixtures.rich(Metric.CPU)), 100);

        assertThatThrownBy(() -> read(start)).hasMessageMatching("at byte \\d+ of the profile, it ends inside a field");
    }

    @Test
    void randomDamageGivesAProfileOrAnErrorForUsers() throws IOException {
        byte[] whole = unpacked(Fixtures.rich(Metric.CPU));
        Random random = new Random(1);
        int warned = 0;
        int refused = 0;
        for (int i = 0; i < 3000; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
            try {
                warned += read(damaged).getFirst().trustText().contains(Provenance.DAMAGED) ? 1 : 0;
            } catch (IOException e) {
                assertThat(e.getMessage()).isNotBlank().doesNotContain("null");
                refused++;
            }
        }
        assertThat(warned).isPositive();
        assertThat(refused).isPositive();
    }

    @Test
    void sizesPastTheLimitsAreRefusedWithoutBeingAllocated() {
        byte[] huge = new ProtoWriter().tag(Schema.STRING, 2).varint(1L << 40).toBytes();
        byte[] deep = foreign("cpu", "nanoseconds", 100_001, 5).toBytes();

        assertThatThrownBy(() -> read(huge)).hasMessageContaining("at byte 0").hasMessageContaining("limit");
        assertThatThrownBy(() -> read(deep)).isInstanceOf(InputLimits.ExceededException.class);
    }

    @Test
    void anotherProfilersUnitsThreadsAndJavaNamesAreUnderstood() throws IOException {
        byte[] bytes = foreign("wall", "microseconds", 1, 7, -2).toBytes();

        ProfileData data = read(bytes).getFirst();

        assertThat(PprofReader.recognises(bytes)).isTrue();
        assertThat(data.metric()).isEqualTo(Metric.WALL);
        assertThat(data.total()).isEqualTo(7000);
        assertThat(data.events().getFirst().threadName()).isEqualTo("main");
        assertThat(data.events().getFirst().labels()).isEqualTo(Map.of());
        assertThat(data.events().getFirst().stack().frame().className()).isEqualTo("java.util.HashMap");
        assertThat(data.provenance().warnings()).singleElement().asString().contains("Negative values");
    }

    @Test
    void bareCountsAreIntervalsOfCpuTime() throws IOException {
        ProfileData data = read(foreign("samples", "count", 1, 7).toBytes()).getFirst();

        assertThat(data.metric()).isEqualTo(Metric.CPU);
        assertThat(data.total()).isEqualTo(70 * TestProfiles.MS);
        assertThat(data.trust().samples()).isEqualTo(7);
    }

    @Test
    void aProfileOfSomethingElseIsRefusedByName() {
        assertThatThrownBy(() -> read(foreign("goroutine", "count", 1, 7).toBytes()))
                .hasMessageContaining("goroutine/count");
    }

    @Test
    void aTotalThatOverflowsIsDamage() throws IOException {
        ProfileData data =
                read(foreign("cpu", "ns", 1, Long.MAX_VALUE, 1).toBytes()).getFirst();

        assertThat(data.total()).isEqualTo(Long.MAX_VALUE);
        assertThat(data.trustText()).contains("in sample 2, a value makes the total too large");
    }

    @Test
    void collapsedTextIsNeverTakenForPprof() {
        for (String before : List.of("", "\n", "\n\n", "\r\n", "\t", " ", "\uFEFF", "\n\t", "22")) {
            for (char first = ' '; first <= '~'; first++) {
                for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
                    String text = before + (first + "ain;java.util.Map.get 22\n").repeat(30);
                    byte[] start = Arrays.copyOf(text.getBytes(charset), 512);
                    assertThat(PprofReader.recognises(start)).as(text).isFalse();
                }
            }
        }
    }

    /** As Go lays it out: samples first, and strings last. */
    private static ProtoWriter foreign(String type, String unit, int depth, long... values) {
        ProtoWriter file =
                new ProtoWriter().message(1, new ProtoWriter().number(1, 1).number(2, 2));
        for (long value : values) {
            ProtoWriter sample = new ProtoWriter().number(2, value);
            IntStream.range(0, depth).forEach(_ -> sample.number(1, 900));
            file.message(2, sample.message(3, new ProtoWriter().number(1, 4).number(2, 5)));
        }
        file.message(4, new ProtoWriter().number(1, 900).message(4, new ProtoWriter().number(1, 8)));
        file.message(5, new ProtoWriter().number(1, 8).number(2, 3));
        List.of("", type, unit, "java/util/HashMap.get", "thread name", "main").forEach(text -> file.text(6, text));
        return file;
    }

    private static List<Object> facts(ProfileData data) {
        List<?> samples = data.events().stream()
                .map(e -> List.of(e.frames(), e.weight(), e.count(), e.time(), e.origin(), e.flaw()))
                .toList();
        return List.of(data.with(List.of()), samples);
    }

    private static byte[] unpacked(ProfileData data) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PprofWriter.write(List.of(data), out);
        return new GZIPInputStream(new ByteArrayInputStream(out.toByteArray())).readAllBytes();
    }

    private static List<ProfileData> read(byte[] bytes) throws IOException {
        return PprofReader.read(new ByteArrayInputStream(bytes));
    }
}
