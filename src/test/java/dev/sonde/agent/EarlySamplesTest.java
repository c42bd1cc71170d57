package dev.sonde.agent;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EarlySamplesTest {
    private static Map<List<Object>, Long> sums(ProfileData data, ToLongFunction<Event> value) {
        return data.events().stream()
                .collect(groupingBy(event -> List.of(event.stack(), event.origin(), event.flaw()), summingLong(value)));
    }

    @Test
    void noTotalChangesAndTheLatestKeepTheirTimes() {
        StackTable table = new StackTable(100);
        List<Stack> stacks = IntStream.range(0, 3)
                .mapToObj(i -> table.call(null, Frame.function("f" + i, Kind.NATIVE)))
                .toList();
        List<Origin> origins = IntStream.range(1, 3)
                .mapToObj(id -> new Origin(id, "t", Thread.State.RUNNABLE, Map.of()))
                .toList();
        List<Event> events = IntStream.range(0, 10_000)
                .mapToObj(i -> new Event(
                        stacks.get(i % 3), 1 + i % 7, 1, i, origins.get(i % 2), i % 1001 == 0 ? Flaw.LATE : Flaw.NONE))
                .toList();
        ProfileData whole =
                new ProfileData(Metric.CPU, 4, Instant.EPOCH, Duration.ofNanos(10_000), events, Provenance.UNKNOWN);

        ProfileData merged = EarlySamples.merged(whole);

        assertThat(merged.events()).hasSizeLessThan(1100);
        assertThat(merged.events().reversed().subList(0, 1000))
                .isEqualTo(events.reversed().subList(0, 1000));
        assertThat(sums(merged, Event::weight)).isEqualTo(sums(whole, Event::weight));
        assertThat(sums(merged, Event::count)).isEqualTo(sums(whole, Event::count));
    }
}
