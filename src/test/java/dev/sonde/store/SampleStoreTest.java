package dev.sonde.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.model.Stack;
import dev.sonde.sample.CallFrame.Kind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SampleStoreTest {
    /** 200 single samples, 100 merged ones and 1,000 stacks. */
    private final SampleStore store = new SampleStore(0.001);

    private void add(int stack, int thread) {
        Frame[] frames = {Frame.function("leaf" + stack, Kind.NATIVE), Frame.function("root", Kind.NATIVE)};
        store.add(
                store.stacks().intern(frames, 2, null),
                10,
                0,
                new Origin(thread, "t", Thread.State.RUNNABLE, Map.of()),
                Flaw.NONE);
    }

    @Test
    void pastTheBoundLikeSamplesMergeAndTheirCountGrows() {
        for (int i = 0; i < 10_000; i++) {
            add(i % 2, 1);
        }

        assertThat(store.events()).hasSize(202);
        assertThat(store.events().getLast().count()).isEqualTo(4900);
        assertThat(store.events().getLast().weight()).isEqualTo(49_000);
    }

    @Test
    void endlessThreadsLoseTheirNamesButNotTheirStacks() {
        for (int i = 0; i < 10_000; i++) {
            add(0, i + 1);
        }

        assertThat(store.events()).hasSize(301).allMatch(event -> event.flaw() == Flaw.NONE);
        assertThat(store.events().getLast().threadName()).isEqualTo("[many threads]");
    }

    @Test
    void whenLabelsHaveTakenTheirShareOfMemoryNewValuesAreDroppedAndOldOnesStay() {
        Stack stack = store.stacks().call(null, Frame.TRUNCATED);
        for (int i = 0; i < 150; i++) {
            String value = i % 2 == 0 ? "steady" : "x".repeat(250) + i;
            store.add(stack, 1, 0, new Origin(1, "t", Thread.State.RUNNABLE, Map.of("id", value)), Flaw.NONE);
        }

        assertThat(store.droppedLabels()).isTrue();
        assertThat(store.events().get(1).labels()).containsKey("id");
        assertThat(store.events().get(148).labels()).containsEntry("id", "steady");
        assertThat(store.events().get(149).labels()).isEmpty();
    }

    @Test
    void endlessStacksFoldIntoANamedFrameAndTheTotalStaysRight() {
        for (int i = 0; i < 50_000; i++) {
            add(i, i);
        }

        List<Event> events = store.events();
        assertThat(events).hasSizeLessThanOrEqualTo(401);
        assertThat(events.stream().mapToLong(Event::weight).sum()).isEqualTo(500_000);
        assertThat(events.getLast().frames().getFirst().name()).isEqualTo("[too many stacks]");
        assertThat(events.getLast().flaw()).isEqualTo(Flaw.FOLDED);
    }
}
