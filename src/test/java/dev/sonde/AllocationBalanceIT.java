package dev.sonde;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Jvm;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** Allocation weights add up to what the JDK counts. */
class AllocationBalanceIT {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Settings EXACT = Settings.allocation().intervalBytes(1);

    public static volatile Object sink = "";

    private static void nothing() {}

    private static void first(int arrays) {
        for (int i = 0; i < arrays; i++) {
            sink = new byte[1000];
        }
    }

    private static void second(int arrays) {
        for (int i = 0; i < arrays; i++) {
            sink = new byte[1000];
        }
    }

    private static void large() {
        sink = new byte[8 << 20];
    }

    @Forked
    void anExactProfileIsTheCountFromTheFirstOneOn() {
        assertThat(Sonde.profile(EXACT, AllocationBalanceIT::nothing))
                .allocatesNothing()
                .totalsAtMostBytes(0);

        Profile profile = Sonde.profile(EXACT, () -> first(100));

        assertThat(profile.total()).isEqualTo(101_600);
        assertThat(profile.trust().margin(0.5)).isZero();
        assertThat(profile).totalsAtMostBytes(101_600);
        assertThatThrownBy(() -> assertThat(profile).totalsAtMostBytes(101_592))
                .hasMessageContaining("exactly 101,600 B");
        assertThatThrownBy(() -> assertThat(profile).allocatesNothing())
                .hasMessageFindingMatch("AllocationBalanceIT.first:\\d+");
        for (String file : List.of("p.html", "p.jfr", "p.pb.gz")) {
            profile.save(Path.of(file));
            assertThat(Profile.read(Path.of(file))).totalsAtMostBytes(101_600);
        }
    }

    @Forked
    void anExactCountLosesNothingToAFullRingOrToAnOlderPool() throws Exception {
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            pool.submit(() -> first(10)).get();
            Profile profile = Sonde.profile(EXACT, () -> {
                first(100_000);
                pool.submit(Sonde.wrap(() -> second(100))).get();
            });

            assertThat(Math.round(profile.share("first") * (double) profile.total()))
                    .isEqualTo(101_600_000);
            assertThat(Math.round(profile.share("second") * (double) profile.total()))
                    .isEqualTo(101_600);
        }
    }

    @Forked
    void junitsBytesAreNotTheTests() {
        List<Long> values = List.of(1L, 2L);
        Runnable check =
                () -> Assertions.assertIterableEquals(values, values.reversed().reversed());
        check.run();

        assertThat(Sonde.profile(EXACT, check::run).share("org.junit.*")).isZero();
    }

    @Forked
    void adviceCanBeFollowed() {
        Profile sampled = Sonde.profile(Settings.allocation(), AllocationBalanceIT::nothing);
        Profile cpu = Sonde.profile(AllocationBalanceIT::nothing);

        assertThatThrownBy(() -> assertThat(sampled).allocatesNothing()).hasMessageContaining("intervalBytes(1)");
        assertThatThrownBy(() -> assertThat(cpu).totalsAtMost(Duration.ofMillis(5)))
                .hasMessageContaining("interval of 100 ");
    }

    @Forked
    void aRecorderOfAnotherIntervalChangesNoWeight() {
        Recorder steady = Sonde.start(Settings.parse("alloc:64k,scope=task"));
        for (int i = 0; i < 10; i++) {
            first(10_000);
            Sonde.profile(Settings.parse("alloc:1k"), () -> second(10_000));
        }
        Profile profile = steady.stop();

        assertThat((double) profile.total() / 203_200_000).isCloseTo(1, within(0.05));
        assertThat(profile.share("first")).isCloseTo(0.5, within(0.04));
    }

    @Forked
    void threadsThatAllocateLessThanAnIntervalAddUp() throws InterruptedException {
        AtomicLong bytes = new AtomicLong();
        Profile profile = Sonde.profile(Settings.allocation().intervalBytes(128 << 10), () -> {
            for (int i = 0; i < 2500; i++) {
                Thread.ofPlatform()
                        .start(() -> {
                            first(50);
                            second(50);
                            bytes.addAndGet(THREADS.getCurrentThreadAllocatedBytes());
                        })
                        .join();
            }
        });

        assertThat((double) profile.total() / (double) bytes.get()).isCloseTo(1, within(0.1));
        assertThat(profile.share("first")).isCloseTo(0.5, within(0.05));
    }

    @Forked({"-XX:+UseG1GC", "-XX:+UseParallelGC"})
    void arraysFarLargerThanTheIntervalGetTheirShare() {
        Profile profile = Sonde.profile(Settings.allocation(), () -> {
            for (int i = 0; i < 100; i++) {
                large();
                first((8 << 20) / 1016);
            }
        });

        assertThat(profile.share("large")).isCloseTo(0.5, within(0.03));
        assertThat((double) profile.total() / (200 * (8 << 20))).isCloseTo(1, within(0.05));
    }

    @Forked("-XX:+UseZGC")
    void soDoArraysThatFitNoAllocationBuffer() {
        Profile profile = Sonde.profile(Settings.allocation(), () -> {
            for (int i = 0; i < 6000; i++) {
                sink = new byte[256 << 10];
                first((256 << 10) / 1016);
            }
        });

        assertThat(profile.share("first")).isCloseTo(0.5, within(0.04));
    }

    @Test
    void liveAtExitComesBeforeTheProgramsShutdownHooks() {
        Jvm.Result result =
                Jvm.of(Closing.class).agent("live:64k,file=live.html").run().succeeded();

        Profile profile = Profile.read(result.folder().resolve("live.html"), Metric.LIVE);
        assertThat((double) profile.total() / (50 << 20)).isCloseTo(1, within(0.1));
    }

    /** Drops its cache in a shutdown hook, as frameworks do. */
    public static final class Closing {
        private Closing() {}

        public static void main(String[] arguments) {
            List<byte[]> cache = new ArrayList<>();
            Runtime.getRuntime().addShutdownHook(new Thread(cache::clear));
            for (int i = 0; i < 3200; i++) {
                cache.add(new byte[16 << 10]);
            }
        }
    }
}
