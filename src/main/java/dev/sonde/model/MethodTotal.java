package dev.sonde.model;

import dev.sonde.model.CallTree.Node;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The weight of all frames with one name.
 *
 * @param self of the samples that end in it
 * @param total of the samples that hold it, each counted once however often it recurses
 */
public record MethodTotal(String name, long self, long total) {
    private static final Comparator<MethodTotal> HOTTEST_FIRST = Comparator.comparingLong(MethodTotal::self)
            .thenComparingLong(MethodTotal::total)
            .reversed()
            .thenComparing(MethodTotal::name);

    /** Every method of a profile, hottest first. */
    public static List<MethodTotal> of(ProfileData data) {
        return of(CallTree.of(data), Frame::name);
    }

    /** The same for other names, such as those of lines. */
    public static List<MethodTotal> of(CallTree tree, Function<Frame, String> naming) {
        Map<String, Tally> tallies = new HashMap<>();
        boolean[] entered = new boolean[tree.nodes().size()];
        Deque<Node> pending = new ArrayDeque<>(tree.roots());
        // Depth first, a method's total is the weight passed between entering and leaving its outermost call.
        long passed = 0;
        while (!pending.isEmpty()) {
            Node node = pending.element();
            Tally tally = tallies.computeIfAbsent(naming.apply(node.frame()), _ -> new Tally());
            if (entered[node.id()]) {
                pending.pop();
                if (--tally.openCalls == 0) {
                    tally.total += passed;
                }
            } else {
                entered[node.id()] = true;
                if (tally.openCalls++ == 0) {
                    tally.total -= passed;
                }
                tally.self += node.self();
                passed += node.self();
                node.callees().forEach(pending::push);
            }
        }
        return tallies.entrySet().stream()
                .map(entry -> new MethodTotal(entry.getKey(), entry.getValue().self, entry.getValue().total))
                .sorted(HOTTEST_FIRST)
                .toList();
    }

    private static final class Tally {
        long self;
        long total;
        int openCalls;
    }
}
