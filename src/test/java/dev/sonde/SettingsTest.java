package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"cpu,interval=500us", "cpu:0.5ms", "interval=500000ns", " CPU , Interval = 500 µs ,", "cpu:500US"
            })
    void theSameSettingsMayBeSpelledInManyWays(String text) {
        assertThat(Settings.parse(text)).isEqualTo(Settings.cpu().interval(Duration.ofNanos(500_000)));
    }

    @Test
    void theTextOfSettingsReadsBack() {
        Settings settings = Settings.parse("cpu:1500us,depth=7,scope=task,engine=asgct,clock=timer,window=90s");

        assertThat(settings).hasToString("cpu,interval=1500us,depth=7,scope=task,engine=asgct,clock=timer,window=90s");
        assertThat(Settings.parse(settings.toString())).isEqualTo(settings);
        assertThat(Settings.parse("")).isEqualTo(Settings.cpu()).hasToString("cpu,interval=10ms,depth=2048");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            cycle                | metric 'cycle'     | cpu
            cpu,intervall=1ms    | setting 'intervall'| interval, depth
            cpu,interval=10      | '10' is not a time | 10ms
            cpu,interval=512k    | '512k'             | ms
            cpu,interval         | ''                 | 10ms
            cpu:99us             | 99 us              | from 100us
            cpu:-1ms             | -1 ms              | from 100us
            cpu:0ms              | 0 ns               | from 100us
            cpu:1ms,interval=2ms | twice              | Keep one
            cpu,window=0s        | window of 0 ns     | from 10ms
            cpu,window=5         | '5' is not a time  | 10ms
            alloc:10ms           | interval of alloc  | 512k
            lock:512k            | interval of lock   | 10ms
            live:0               | 0 B                | from 1 byte
            alloc:2g             | 2 GB               | to 1g
            lock,engine=asgct    | only cpu           | leave it out
            cpu,alloc            | one metric         | a recorder for each
            cpu,depth=0          | depth of 0         | 1 to 32768
            cpu,depth=lots       | 'lots'             | 1 to 32768
            cpu,scope=thread     | scope 'thread'     | task, jvm
            cpu,engine=magic     | engine 'magic'     | walker, asgct
            """)
    void badSettingsAreRefusedWithTheCauseAndTheChoices(String text, String cause, String choices) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.parse(text))
                .withMessageContainingAll(cause, choices);
    }

    @ParameterizedTest
    @ValueSource(strings = {"alloc:1m", "alloc,interval=1024k", "ALLOC:1MB", "alloc:1048576", "alloc:1MiB"})
    void aSizeMayBeSpelledInManyWays(String text) {
        assertThat(Settings.parse(text))
                .isEqualTo(Settings.allocation().intervalBytes(1 << 20))
                .hasToString("alloc,interval=1m,depth=2048");
    }

    @Test
    void anIntervalInTheWrongUnitIsRefusedByTheNameOfItsMetric() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.live().interval(Duration.ofMillis(1)))
                .withMessageContainingAll("live", "intervalBytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.lock().intervalBytes(4096))
                .withMessageContainingAll("lock", "interval(Duration)");
    }

    @Test
    void anIntervalBeyondAnyClockIsRefusedLikeAnyOther() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.cpu().interval(ChronoUnit.FOREVER.getDuration()))
                .withMessageContaining("to 1h");
    }
}
