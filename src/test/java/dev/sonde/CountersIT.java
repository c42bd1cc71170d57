package dev.sonde;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.sonde.sample.Metric;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** perf's events are sampled by their names, against known counts. */
class CountersIT {
    private static final String LIBRARY = """
            #include <sys/mman.h>
            #include <unistd.h>
            long touch(long pages) {
                long page = getpagesize();
                volatile char *start = mmap(0, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                madvise((void *)start, pages * page, MADV_NOHUGEPAGE);
                for (long i = 0; i < pages; i++) start[i * page] = 1;
                return munmap((void *)start, pages * page);
            }
            """;

    private static Recorder start(Settings settings) {
        try {
            return Sonde.start(settings);
        } catch (UnsupportedOperationException e) {
            assertThat(e).hasMessageContaining("Fix:");
            return abort(e.getMessage());
        }
    }

    private static void few(LongUnaryOperator touch) {
        Work.sink = touch.applyAsLong(250);
    }

    private static void many(LongUnaryOperator touch) {
        Work.sink = touch.applyAsLong(750);
    }

    @Forked
    void pageFaultsGoToTheMethodsThatTookThem() {
        LongUnaryOperator touch = Native.of(LIBRARY).function("touch");
        Profile all;
        Profile minor;
        Profile cpu;
        try (Recorder faults = start(Settings.counter("page-faults").intervalEvents(20));
                Recorder minors = start(Settings.parse("minor-faults:200"));
                Recorder clock = start(Settings.parse("cpu:1ms"))) {
            Work.join(Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 100; i++) {
                    few(touch);
                    many(touch);
                }
            }));
            all = faults.stop().focus("touch");
            minor = minors.stop().focus("touch");
            cpu = clock.stop();
        }

        assertThat(all.metric()).isEqualTo(Metric.PAGE_FAULTS);
        assertThat(all.total()).isCloseTo(100_000, withinPercentage(3));
        assertThat(minor.total()).isCloseTo(100_000, withinPercentage(3));
        assertThat(all.share("*CountersIT.few")).isCloseTo(0.25, within(0.03));
        assertThat(all.share("*CountersIT.many")).isCloseTo(0.75, within(0.03));
        assertThat(cpu.share("touch")).isPositive();
        assertThat(all).totalsAtMostEvents(110_000);
        assertThatThrownBy(() -> assertThat(all).totalsAtMostEvents(50_000)).hasMessageContaining("at most 50,000");
    }

    @Forked
    void aProcessorsEventIsSampledOrRefusedWithItsCause() {
        try (Recorder recorder = start(Settings.counter("instructions"))) {
            Work.burn(300);
            assertThat(recorder.stop().share("*Work.burn")).isGreaterThan(0.3);
        }
    }

    @Test
    void anEventThatCannotBeSampledNeverBecomesAnother() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.counter("context-switches"))
                .withMessageContainingAll("about to block", "wall");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.parse("cpu,cs"))
                .withMessageContaining("about to block");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.counter("page-fault"))
                .withMessageContainingAll("'page-fault'", "page-faults");
        assertThatIllegalArgumentException().isThrownBy(() -> Settings.counter("cpu"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.counter("cycles").interval(Duration.ofMillis(1)))
                .withMessageContaining("intervalEvents");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.parse("cycles:10"))
                .withMessageContaining("100,000");
        assertThat(Settings.parse("LLC-load-misses:20k"))
                .hasToString(Settings.counter("llc-load-misses")
                        .intervalEvents(20_000)
                        .toString());
    }
}
