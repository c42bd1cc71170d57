package dev.sonde.codec.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.TestProfiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;

/** The JDK's own parser judges what Sonde writes. */
class JdkParserTest {
    @Test
    void everyMetricHasItsStandardEvent() throws IOException {
        List<RecordedEvent> all = RecordingFile.readAllEvents(Examples.file(Examples.allMetrics()));
        assertThat(named("jdk.ExecutionSample", all)).hasSize(40);
        assertThat(named("profiler.WallClockSample", all)).hasSize(7);
        RecordedEvent allocation = named("jdk.ObjectAllocationSample", all).getFirst();
        assertThat(allocation.getLong("weight")).isEqualTo(524_301);
        assertThat(allocation.getClass("objectClass").getName()).isEqualTo("[B");
        RecordedEvent old = named("jdk.OldObjectSample", all).getFirst();
        assertThat(old.getClass("object.type").getName()).isEqualTo("[B");
        assertThat(old.getDuration("objectAge").toMillis()).isEqualTo(1999);
        RecordedEvent monitor = named("jdk.JavaMonitorEnter", all).getFirst();
        assertThat(monitor.getDuration()).hasMillis(3);
        assertThat(monitor.getClass("monitorClass").getName()).isEqualTo("app.Main$Job");
        assertThat(named("jdk.ThreadPark", all).getFirst().getThread().getJavaName())
                .isEqualTo("parked");
    }

    @Test
    void aSampleHasItsThreadTimeLinesAndLabels() throws IOException {
        List<RecordedEvent> samples =
                named("jdk.ExecutionSample", RecordingFile.readAllEvents(Examples.file(Examples.allMetrics())));
        RecordedEvent first = samples.getFirst();
        assertThat(first.getThread("sampledThread").getJavaThreadId()).isEqualTo(21);
        assertThat(first.getStartTime()).isEqualTo("2026-01-02T03:04:05.001000001Z");
        assertThat(first.getString("state")).isEqualTo("STATE_DEFAULT");
        assertThat(named("sonde.Sample", RecordingFile.readAllEvents(Examples.file(Examples.allMetrics())))
                        .getFirst()
                        .getString("sondeLabels"))
                .isEqualTo("route=/a\\,b\\=c,user=7");
        RecordedFrame top = first.getStackTrace().getFrames().getFirst();
        assertThat(top.getMethod().getType().getName()).isEqualTo("app.Main$Job");
        assertThat(top.getMethod().getDescriptor()).isEqualTo("(I)J");
        assertThat(top.getLineNumber()).isEqualTo(42);
        assertThat(top.getType()).isEqualTo("JIT compiled");
        assertThat(samples.getLast().getStackTrace().isTruncated()).isTrue();
    }

    @Test
    void wallTimeAloneIsInExecutionSamples() throws IOException {
        Path file = Examples.file(Examples.allMetrics().subList(1, 2));
        assertThat(named("jdk.ExecutionSample", RecordingFile.readAllEvents(file)))
                .hasSize(7)
                .allMatch(event -> event.getString("state").equals("STATE_PARKED"));
    }

    @Test
    void countingEventsGivesTheSharesOfUnequalWeights() throws IOException {
        TestProfiles make = new TestProfiles();
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            events.add(make.event(Examples.MS / 2, "A.half"));
            events.add(make.event(Examples.MS / 2, "A.other"));
            events.add(make.event(Examples.MS * 2, "A.twice"));
            events.add(make.event(Examples.MS / 10, "Caller.of" + i, "A.rare"));
        }
        Path file = Examples.file(List.of(TestProfiles.dataset().with(events)));
        Map<String, Integer> counts = new HashMap<>();
        for (RecordedEvent event : named("jdk.ExecutionSample", RecordingFile.readAllEvents(file))) {
            counts.merge(
                    event.getStackTrace().getFrames().getFirst().getMethod().getName(), 1, Integer::sum);
        }
        assertThat(counts).isEqualTo(Map.of("half", 50, "other", 50, "twice", 200, "rare", 10));
    }

    @Test
    void oddNamesCanBePrinted() throws IOException {
        for (int seed = 0; seed < 10; seed++) {
            assertThat(RecordingFile.readAllEvents(Examples.file(new RandomProfiles(seed).profiles())))
                    .isNotEmpty()
                    .allMatch(event -> event.toString().contains("startTime"));
        }
    }

    static List<RecordedEvent> named(String type, List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals(type))
                .toList();
    }
}
