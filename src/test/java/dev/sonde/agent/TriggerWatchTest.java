package dev.sonde.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The times are made up, in hours from the start. */
class TriggerWatchTest {
    private final long start = System.nanoTime();
    private TriggerWatch watch;

    private void watch(String options) {
        watch = new TriggerWatch(AgentOptions.parse("file=%t.txt," + options).triggers(), start);
        Spans.listen(watch);
    }

    @AfterEach
    void stopListening() {
        Spans.stopListening(watch);
    }

    private long hour(int hours) {
        return start + Duration.ofHours(hours).toNanos();
    }

    private static void slowSpan(String name) {
        OpenSpan span = Spans.begin(name);
        while (System.nanoTime() - span.start() < 1000) {
            Thread.onSpinWait();
        }
        span.end();
    }

    @Test
    void aSpanWithinTheLimitIsNoReason() {
        watch("window=10h,when-span=1h");
        slowSpan("quick");

        assertThat(watch.reasonToSave(hour(1), true)).isNull();
    }

    @Test
    void aReasonWaitsForTheCooldownOrTheExit() {
        watch("window=10h,when-span=1ns,cooldown=2h");
        slowSpan("first");
        assertThat(watch.reasonToSave(hour(1), false)).startsWith("the span first took ");

        slowSpan("second");
        assertThat(watch.reasonToSave(hour(2), false)).isNull();
        assertThat(watch.reasonToSave(hour(3), false)).contains("second");

        slowSpan("third");
        assertThat(watch.reasonToSave(hour(4), true)).contains("third");
        assertThat(watch.reasonToSave(hour(9), false)).isNull();
    }

    @Test
    void aReasonLapsesOnceItHasLeftTheWindow() {
        watch("window=1h,when-span=1ns");
        slowSpan("old");

        assertThat(watch.reasonToSave(hour(3), false)).isNull();
    }

    @Test
    void aSpanThatStaysOpenCountsOnce() {
        watch("window=1h,when-span=2h");
        OpenSpan span = Spans.begin("stuck");

        watch.checkOpenSpans(hour(1));
        assertThat(watch.reasonToSave(hour(1), false)).isNull();
        watch.checkOpenSpans(hour(3));
        assertThat(watch.reasonToSave(hour(3), false)).startsWith("the span stuck was still open after ");
        watch.checkOpenSpans(hour(9));
        assertThat(watch.reasonToSave(hour(9), false)).isNull();
        span.end();
    }
}
