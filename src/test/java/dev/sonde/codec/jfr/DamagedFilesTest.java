package dev.sonde.codec.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sonde.model.Frame;
import dev.sonde.model.InputLimits;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.testing.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DamagedFilesTest {
    private final Path file = Scratch.folder().resolve("damaged.jfr");

    @Test
    void aCutFileKeepsItsFirstSamplesOrNamesThePlace() throws IOException {
        List<ProfileData> cpu = Examples.allMetrics().subList(0, 1);
        List<List<Object>> all =
                cpu.getFirst().events().stream().map(Examples::content).toList();
        byte[] bytes = Examples.bytes(cpu);
        int kept = 0;
        for (int length = 0; length < bytes.length; length += length < 80 ? 3 : 37) {
            ProfileData part;
            try {
                part = read(Arrays.copyOf(bytes, length)).getFirst();
            } catch (IOException e) {
                assertThat(e.getMessage()).matches("byte [\\d,]+: the file ends .*");
                assertThat(kept).as("shorter files that were read").isZero();
                continue;
            }
            kept++;
            assertThat(part.events().stream().map(Examples::content))
                    .isEqualTo(all.subList(0, part.events().size()));
            assertThat(part.provenance().warnings().getLast()).startsWith(Provenance.DAMAGED + "byte ");
        }
        assertThat(kept).isGreaterThan(10);
    }

    @Test
    void changedBytesGiveProfilesOrAnExplanation() throws IOException {
        byte[] sound = Examples.bytes(Examples.allMetrics());
        Random random = new Random(1);
        int refused = 0;
        int rounds = 600;
        for (int round = 0; round < rounds; round++) {
            byte[] bytes = sound.clone();
            int at = random.nextInt(round % 10 == 0 ? Header.SIZE : bytes.length);
            Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(9)), (byte) random.nextInt());
            try {
                assertThat(read(bytes)).isNotEmpty().allMatch(data -> data.total() >= 0 && data.interval() > 0);
            } catch (IOException e) {
                assertThat(e.getMessage()).matches("(?s)(byte [\\d,]+: |it |a newer Sonde ).*");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, rounds - 1);
    }

    @Test
    void rubbishAfterAChunkIsReported() throws IOException {
        byte[] sound = Examples.bytes(Examples.allMetrics());
        List<ProfileData> profiles = read(Arrays.copyOf(sound, sound.length + 100));
        assertThat(profiles).hasSize(5);
        assertThat(profiles.getFirst().provenance().warnings().getLast()).endsWith("no chunk starts here.");
    }

    @Test
    void theFormatOfOracleJdk8IsNamed() throws IOException {
        byte[] bytes = Examples.bytes(Examples.allMetrics());
        ByteBuffer.wrap(bytes).putInt(4, 9);
        assertThatThrownBy(() -> read(bytes)).hasMessageContainingAll("version 0.9", "JDK 7 and 8", "Convert");
    }

    @Test
    void theFormatOfJdk9IsRead() throws IOException {
        byte[] bytes = Examples.bytes(Examples.allMetrics());
        ByteBuffer.wrap(bytes).putShort(4, (short) 1);
        assertThat(read(bytes))
                .map(ProfileData::total)
                .isEqualTo(
                        Examples.allMetrics().stream().map(ProfileData::total).toList());
    }

    @Test
    void aTypeThatContainsItselfIsRefused() {
        MetadataElement root = new MetadataElement("root");
        MetadataElement type =
                root.add("metadata").add("class").set("name", "Loop").set("id", "5");
        type.add("field").set("name", "self").set("class", "5");
        Output metadata =
                new Output().number(Chunk.METADATA).number(0).number(0).number(0);
        root.write(metadata);
        Output constants =
                new Output().number(Chunk.CHECKPOINT).number(0).number(0).number(0);
        constants.number(0).number(1).number(5).number(1).number(1).number(0);
        assertThatThrownBy(() -> read(chunk(metadata, constants))).hasMessageContaining("contains itself");
    }

    @Test
    void aLengthBeyondTheFileAllocatesNothing() {
        Output metadata =
                new Output().number(Chunk.METADATA).number(0).number(0).number(0);
        metadata.number(1).number(Input.UTF_8).number(Integer.MAX_VALUE);
        assertThatThrownBy(() -> read(chunk(metadata))).hasMessageContaining("a length of 2147483647");
    }

    @Test
    void aNameOrStackPastTheLimitIsRefused() {
        TestProfiles make = new TestProfiles();
        ProfileData named = TestProfiles.dataset(make.event(1, "x".repeat((1 << 20) + 1)));
        assertThatThrownBy(() -> read(Examples.bytes(List.of(named))))
                .isInstanceOf(InputLimits.ExceededException.class);
        Frame[] frames = new Frame[100_001];
        Arrays.fill(frames, TestProfiles.frame("A.a"));
        ProfileData deep = TestProfiles.dataset(make.event(1, frames));
        assertThatThrownBy(() -> Examples.bytes(List.of(deep))).isInstanceOf(InputLimits.ExceededException.class);
    }

    private static byte[] chunk(Output... contents) throws IOException {
        Output events = new Output();
        for (Output content : contents) {
            events.event(content);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(Examples.bytes(Examples.allMetrics()), 0, Header.SIZE);
        events.writeTo(out);
        return ByteBuffer.wrap(out.toByteArray()).putLong(8, out.size()).array();
    }

    private List<ProfileData> read(byte[] bytes) throws IOException {
        return JfrReader.read(Files.write(file, bytes));
    }
}
