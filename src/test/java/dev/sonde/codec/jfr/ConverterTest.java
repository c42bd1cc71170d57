package dev.sonde.codec.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.model.Event;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;
import one.convert.Arguments;
import one.convert.JfrToFlame;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** async-profiler's converter, which reads events by position, finds Sonde's totals. */
class ConverterTest {
    @TempDir
    Path folder;

    /** Each sample so often that rounding to whole periods does not matter. */
    private static List<ProfileData> profiles() {
        List<ProfileData> all = new ArrayList<>();
        for (ProfileData data : Examples.allMetrics()) {
            List<Event> events = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                events.addAll(data.events());
            }
            all.add(data.with(events));
        }
        ProfileData heap = all.get(2);
        all.add(new ProfileData(
                Metric.NATIVEMEM, 1024, heap.start(), heap.duration(), heap.events(), heap.provenance()));
        return all;
    }

    @ParameterizedTest
    @EnumSource(names = {"CPU", "WALL", "ALLOC", "LIVE", "LOCK", "NATIVEMEM"})
    void eachTotalIsWithinOnePerCent(Metric metric) throws IOException {
        Path file = Examples.file(profiles());
        Path text = folder.resolve("out.collapsed");
        ProfileData own = profiles().stream()
                .filter(data -> data.metric() == metric)
                .findFirst()
                .orElseThrow();

        JfrToFlame.convert(
                file.toString(), text.toString(), new Arguments("--" + metric, "--total", "-o", "collapsed"));

        List<String> lines = Files.readAllLines(text);
        long total = lines.stream()
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
        boolean isCounted = metric == Metric.CPU || metric == Metric.WALL;
        assertThat(total * (isCounted ? own.interval() : 1)).isCloseTo(own.total(), withinPercentage(1));
        assertThat(lines).anyMatch(line -> line.contains("app/Main"));
        assertThat(JdkParserTest.named("sonde.Sample", RecordingFile.readAllEvents(file)).stream()
                        .filter(event -> event.getString("sondeMetric").equals(metric.name()))
                        .mapToLong(event -> event.getLong("sondeWeight"))
                        .sum())
                .isEqualTo(own.total());
    }
}
