package dev.sonde.agent;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import java.lang.Thread.State;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewTest {
    private final TestProfiles make = new TestProfiles();
    private final ProfileData data = dataset(
            sample(1, 100, "main", State.RUNNABLE, Map.of(), "app.Main.main", "app.Main.read"),
            sample(2, 900, "pool-1", State.BLOCKED, Map.of("route", "/a", "user", "x"), "app.Job.run", "app.Main.read"),
            sample(4, 1800, "pool-2", State.WAITING, Map.of("route", "/b"), "app.Job.run", "org.h2.Lock.await"));

    private Event sample(
            long weight, long millis, String thread, State state, Map<String, String> labels, String... stack) {
        long time = dataset().start().toEpochMilli() * MS + millis * MS;
        return new Event(
                make.event(MS, stack).stack(), weight, 1, time, new Origin(1, thread, state, labels), Flaw.NONE);
    }

    private static View view(String options) {
        return AgentOptions.parse(options).output().view();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            include=Main.read | 3
            include=Main.main,include=org/h2/* | 5
            include=Job.run,exclude=*await | 2
            hide=app.* | 7
            thread=pool-* | 6
            thread=pool | 0
            state=blocked,state=WAITING | 6
            label=route | 6
            label=route=/a,label=route=/b | 6
            label=route=/b,label=user=x | 0
            from=500ms | 6
            from=0,to=1s | 3
            from=-500ms | 4
            to=2026-01-02T04:04:05.5+01:00 | 1
            """)
    void optionsSelectSamples(String options, long total) {
        assertThat(view(options).select(data).total()).isEqualTo(total);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by=method | Hottest methods
            by=thread | 57.1%       4 ns  pool-2
            by=state | 28.6%       2 ns  BLOCKED
            by=route | 28.6%       2 ns  /a
            lines | Hottest lines
            lines=Job.run | Lines of Job.run
            tree | Call tree
            callers=Main.read | 28.6%       2 ns  app.Job.run
            callees=Job.run | 57.1%       4 ns  org.h2.Lock.await
            by=thread,rows=1 | (2 more)
            rows=1 | (1 more)
            """)
    void optionsAskForTables(String options, String text) {
        assertThat(view(options).text(List.of(data))).contains(text);
    }

    @Test
    void aRecordingOfWhichNothingIsSelectedIsKeptWholeAndSaysWhy() {
        ProfileData kept = view("label=route=/c").selectOrKeep(data);

        assertThat(kept.total()).isEqualTo(data.total());
        assertThat(String.join(" ", kept.provenance().warnings())).contains("route=/c", "route=/a", "all are kept");
    }

    @ParameterizedTest
    @CsvSource({
        "include=, empty",
        "state=asleep, timed_waiting",
        "from=soon, not a time",
        "to=12:30, no date",
        "rows=0, from 1 up",
        "app=, empty"
    })
    void aBadValueIsRefusedBeforeAnythingRuns(String options, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> view(options)).withMessageContaining(cause);
    }
}
