package dev.sonde.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sonde.config.RecordingConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentOptionsTest {
    @Test
    void noOptionsMeanCpuTimeAndASummary() {
        assertThat(AgentOptions.parse(""))
                .isEqualTo(new AgentOptions(
                        List.of(RecordingConfig.parse("cpu")),
                        new ProfileOutput(null, false, true, new View(List.of())),
                        FleetOptions.NONE,
                        null,
                        null,
                        Duration.ZERO,
                        null));
    }

    @Test
    void theMetricMayBeLeftOutAndOutputOptionsMayStandAnywhere() {
        assertThat(AgentOptions.parse("threads,interval=1ms,file=a.txt,depth=9"))
                .isEqualTo(new AgentOptions(
                        List.of(RecordingConfig.parse("cpu,interval=1ms,depth=9")),
                        new ProfileOutput(Path.of("a.txt"), true, false, new View(List.of())),
                        FleetOptions.NONE,
                        null,
                        null,
                        Duration.ZERO,
                        null));
    }

    @Test
    void optionsHoldForAllMetricsAndAnIntervalForThoseThatItFits() {
        assertThat(AgentOptions.parse("wall:5ms,alloc,threads,lock,interval=2ms,depth=9")
                        .requests())
                .containsExactly(
                        RecordingConfig.parse("wall:5ms,depth=9"),
                        RecordingConfig.parse("alloc:512k,depth=9"),
                        RecordingConfig.parse("lock:2ms,depth=9"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b.txt", ",a,,b,", "a=b c.txt", "a,threads"})
    void anyFileNameSurvivesBeingWrittenAsAnOption(String name) {
        ProfileOutput output = AgentOptions.parse(AgentOptions.option("file", name) + ",summary")
                .output();

        assertThat(output).isEqualTo(new ProfileOutput(Path.of(name), false, true, new View(List.of())));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "file                  | needs a name",
                "file=                 | needs a name",
                "file=a.txt,file=b.txt | twice",
                "cpu,alloc,cpu:1ms     | twice",
                "cpu,lock,interval=64k | not a time",
                "every=60              | not a time",
                "every=10ms            | between 1s",
                "every=1m,every=2m     | twice",
                "every=1m,file=a.txt   | Put %t",
                "every=1m,window=5s    | window=",
                "keep=3,file=%t.txt    | every=",
                "every=1m,file=%t.txt,keep=1h    | number of periods",
                "every=1m,file=%t.txt,keepsize=0 | above 0",
                "service=shop          | otlp=",
                "otlp=localhost:4318   | http://",
                "spans=                | is empty",
                "spans=a.b++c          | is empty",
                "spans=a,spans=b       | twice",
                "cooldown=1m           | when-span=",
                "when-span=1s,file=%t.txt            | window=",
                "when-span=1s,window=5s,file=a.txt   | Put %t",
                "when-span=1s,window=5s              | Put %t",
                "when-span=1s,every=1m,file=%t.txt   | Choose one",
                "when-span=0s,window=5s,file=%t.txt  | above 0",
                "when-span=500,window=5s,file=%t.txt | not a time",
                "when-cpu=80,window=5s,file=%t.txt   | such as 80%",
                "when-cpu=150%,window=5s,file=%t.txt | such as 80%",
                "when-cpu=80%,window=5s,file=%t.txt,cooldown=5ms | 1s or more",
                "threads=false         | takes no value"
            })
    void aMalformedOutputOptionIsRefused(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AgentOptions.parse(text))
                .withMessageContaining(cause);
    }
}
