package dev.sonde.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sonde runs as usual, but finds on the class path a core that is linked with walker_fuzz.c. */
@Tag("long")
class ForgedStacksIT {
    private static final long WALKS = Long.getLong("sonde.fuzz.walks", 20_000);
    private static final long SEED = Long.getLong("sonde.fuzz.seed", 1);

    @Test
    void forgedRegistersAndStacksCauseNoCrashNoHangAndNoWriteOutOfBounds() throws IOException {
        Path core = harnessed(new Sources());

        for (String collector : new String[] {"-XX:+UseG1GC", "-XX:+UseZGC"}) {
            String summary = run(core, collector).succeeded().out();
            assertThat(summary).contains(" walks of at most ");
            System.out.print(collector + ": " + summary);
        }
    }

    @Test
    void aWalkerThatIgnoresItsLimitIsCaught() throws IOException {
        Sources sources = new Sources().replace("jvm/unwind.h", "t->count == t->limit", "t->count == t->limit + 1");

        assertThat(run(harnessed(sources), "-XX:+UseSerialGC").err()).containsPattern("FAULT: .* beyond the frames");
    }

    private static Path harnessed(Sources sources) throws IOException {
        return sources.library(
                "SOURCES += test/walker_fuzz.c",
                "CFLAGS += -O0 -fno-lto -Wno-error -fsanitize=bounds-strict -fsanitize-undefined-trap-on-error",
                "LDFLAGS += -Wl,--wrap=walk_stack");
    }

    private static Jvm.Result run(Path core, String collector) {
        return Jvm.bare("-cp", core + File.pathSeparator + Jvm.classPath(), ForgedStacks.class.getName())
                .with(Long.toString(WALKS), Long.toString(SEED))
                .flags("--enable-native-access=ALL-UNNAMED", "-Xmx128m", collector)
                .limit(Duration.ofMillis(120_000 + WALKS))
                .run();
    }
}
