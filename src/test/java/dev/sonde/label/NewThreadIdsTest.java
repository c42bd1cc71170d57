package dev.sonde.label;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Makers take their two steps, getting an id and claiming one, in orders that real threads meet only by chance. */
class NewThreadIdsTest {
    private final LabelNode task = new LabelNode(null, "", "", 7, new AtomicLong(), false);
    private final Map<Long, ThreadLabels> told = new HashMap<>();
    private final Map<Long, String> truth = new HashMap<>();
    private long lastId = 1;
    private final NewThreadIds births = new NewThreadIds(() -> ++lastId, (holder, id) -> told.put(id, holder));

    private final class Maker {
        final String name;
        final ThreadLabels holder;
        boolean making;

        Maker(int number) {
            name = "maker " + number;
            holder = ThreadLabels.with(new LabelNode(task, "maker", name, 0, new AtomicLong(), false));
        }

        void step() {
            if (making) {
                births.claim(holder, ThreadLabels.with(holder.innermost()));
            } else {
                truth.put(++lastId, name);
            }
            making = !making;
        }

        void make() {
            step();
            step();
        }
    }

    private List<String> valuesOf(long id) {
        return LabelNode.visible(told.get(id).innermost()).stream()
                .map(link -> link.task() == 0 ? link.value() : "task")
                .toList();
    }

    @Test
    void inAnyOrderEachChildHasTheCommonTaskAndNeverAnotherMakersLabel() {
        Random random = new Random(1);
        List<Maker> makers = IntStream.range(0, 4).mapToObj(Maker::new).toList();
        for (int round = 0; round < 500; round++) {
            for (int steps = random.nextInt(20); steps > 0; steps--) {
                makers.get(random.nextInt(makers.size())).step();
            }
            makers.stream().filter(maker -> maker.making).forEach(Maker::step);
        }

        assertThat(told.keySet()).isEqualTo(truth.keySet());
        truth.forEach((id, maker) -> assertThat(valuesOf(id)).contains("task").isSubsetOf("task", maker));
    }

    @Test
    void makersThatTakeTurnsLoseNoLabelThoughStrangersMakeThreadsInBetween() {
        List<Maker> makers = List.of(new Maker(0), new Maker(1));
        for (int i = 0; i < 100; i++) {
            lastId += i % 3;
            makers.get(i % 2).make();
        }

        assertThat(told.keySet()).isEqualTo(truth.keySet());
        truth.forEach((id, maker) -> assertThat(valuesOf(id)).containsExactly("task", maker));
    }

    @Test
    void aMakerThatIsHeldUpCostsOnlyTwoChildrenTheirLabels() {
        Maker slow = new Maker(0);
        Maker busy = new Maker(1);
        slow.step();
        for (int i = 0; i < 1000; i++) {
            busy.make();
        }
        slow.step();

        assertThat(truth.keySet().stream().filter(id -> valuesOf(id).size() == 1))
                .hasSize(2);
    }
}
