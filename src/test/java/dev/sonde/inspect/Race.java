package dev.sonde.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;
import dev.sonde.ThreadSnapshot.Call;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Each variable costs a safepoint, so only two frames of the deep stack have any. */
public class Race {
    private static final int READS = 10_000;
    private static final int DEPTH = 60;

    private static volatile boolean done;
    private static int depth;
    private static volatile int round;

    private static final class Churner extends Thread {
        @Override
        public void run() {
            while (!done) {
                begin(round + 1);
            }
        }
    }

    private static void begin(int number) {
        round = number;
        depth = 0;
        build();
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static void build() {
        if (depth == round % DEPTH) {
            Thread.yield(); // on a busy machine, each read would otherwise wait out this thread's time slice
        }
        if (depth == DEPTH / 2) {
            middle(~round);
        } else if (depth < DEPTH) {
            depth++;
            build();
        }
    }

    private static void middle(int inverse) {
        depth += inverse == ~round ? 1 : 0;
        build();
    }

    public void theVariablesOfAStackThatComesAndGoesBelongToOneMoment() throws InterruptedException {
        Thread thread = new Churner();
        thread.start();
        Set<Integer> depths = new HashSet<>();
        int pairs = 0;
        for (int i = 0; i < READS; i++) {
            ThreadSnapshot snapshot = Sonde.inspect(thread);
            List<Integer> numbers = snapshot.frames().stream()
                    .filter(call -> call.frame().className().equals(Race.class.getName()))
                    .map(Call::arguments)
                    .flatMap(arguments -> arguments.values().stream())
                    .map(Integer::valueOf)
                    .toList();
            depths.add(snapshot.frames().size());
            if (numbers.size() == 2) {
                pairs++;
                assertThat(numbers.getFirst()).isEqualTo(~numbers.getLast());
            }
        }
        done = true;
        thread.join();

        assertThat(pairs).isPositive();
        assertThat(depths).hasSizeGreaterThan(1);
    }
}
