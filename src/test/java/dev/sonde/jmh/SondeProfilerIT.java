package dev.sonde.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.testing.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.Main;

@Tag("long")
class SondeProfilerIT {
    private static final String NAME = SondeProfiler.class.getName();

    @Test
    void eachParameterHasAPageOfAllForksWithoutTheSetUp() {
        Jvm.Result result = Jvm.of(Main.class, "jmh.Sorting", "-prof", NAME + ":cpu;interval=1ms")
                .with("-f 2 -wi 1 -w 1s -i 2 -r 300ms".split(" ", -1))
                .limit(Duration.ofMinutes(2))
                .run()
                .succeeded();

        assertThat(result.out()).contains("CPU profile: ", "Sorting.sort", "Flame graph: ");
        for (String size : List.of("20000", "50000")) {
            Path page = result.folder().resolve("sonde/dev.sonde.jmh.Sorting.sort-thrpt-size-" + size + ".html");
            Profile workers =
                    Profile.read(page).filter(sample -> sample.threadName().contains("jmh-worker"));
            assertThat(workers.share("Sorting.sort")).isGreaterThan(0.95);
            assertThat(workers.share("Sorting.prepare*")).isZero();
            assertThat(Duration.ofNanos(workers.total()).toMillis()).isBetween(300L, 1400L);
            assertThat(workers.duration()).isGreaterThan(Duration.ofSeconds(2));
        }
    }

    @Test
    void itIsListedAndNamesABadOption() {
        assertThat(Jvm.of(Main.class, "-lprof").run().out()).contains(NAME);
        assertThat(Jvm.of(Main.class, "jmh.Sorting", "-prof", NAME + ":cup")
                        .run()
                        .err())
                .contains("Unknown metric 'cup'");
    }
}
