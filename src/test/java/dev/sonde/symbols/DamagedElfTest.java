package dev.sonde.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "It is about ELF libraries")
class DamagedElfTest {
    private static final int ROUNDS = Integer.getInteger("sonde.fuzz.rounds", 600);
    private static final long[] EXTREMES = {0, -1, -8, Long.MIN_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE, 1L << 32};

    @ParameterizedTest
    @ValueSource(strings = {"-O2", "-s", "-Wl,--no-eh-frame-hdr,--hash-style=sysv"})
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aMutatedTruncatedOrHugeFileStillGivesNames(String flag) throws IOException {
        Native loaded = Native.load(Binaries.compile(flag));
        Mapping real = Binaries.mapping(Binaries.library(loaded));
        byte[] original = Files.readAllBytes(loaded.file());
        // Most of a small library is padding.
        int[] targets = IntStream.range(4, original.length)
                .filter(i -> original[i] != 0)
                .toArray();
        Path file = Scratch.folder().resolve("libdamaged.so");
        Random random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
                out.write(mutated(original, targets, random));
                out.setLength(
                        switch (round % 20) {
                            case 0, 1, 2 -> 4 + random.nextInt(original.length);
                            case 3 -> 1L << 33;
                            default -> original.length;
                        });
            }
            exercise(Binaries.of(Binaries.pretend(real, file)), random);
        }
    }

    private static byte[] mutated(byte[] original, int[] targets, Random random) {
        byte[] bytes = original.clone();
        for (int changes = 1 + random.nextInt(24); changes > 0; changes--) {
            int at = targets[random.nextInt(targets.length)];
            long extreme = EXTREMES[random.nextInt(EXTREMES.length)];
            switch (random.nextInt(3)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                default -> {
                    for (int i = 0; i < 8 && (at | 7) < bytes.length && at >= 8; i++) {
                        bytes[(at & -8) + i] = (byte) (extreme >> (8 * i));
                    }
                }
            }
        }
        return bytes;
    }

    private static void exercise(Library library, Random random) {
        for (int i = 0; i < 6; i++) {
            assertThat(library.symbolAt(library.start() + random.nextInt(0x300)))
                    .isNotEmpty();
        }
        library.addressOf("counter");
        library.closeFile();
    }
}
