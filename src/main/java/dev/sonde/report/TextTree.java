package dev.sonde.report;

import dev.sonde.model.CallTree;
import dev.sonde.model.CallTree.Node;
import dev.sonde.model.Frame;
import dev.sonde.model.Printable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A call tree by methods' names, as indented text. A method that calls itself stands once. */
final class TextTree {
    private static final String ROW = "%7s %7s  %s";
    private static final Comparator<Call> HEAVIEST_FIRST =
            Comparator.comparingLong((Call call) -> call.total).reversed().thenComparing(call -> call.name);

    /** A chain of calls is a mere corridor for as long as this share of its weight goes straight on. */
    private static final double STRAIGHT_ON = 0.98;

    private static final int MAX_INDENT = 100;

    private static final class Call {
        final String name;
        final @Nullable Call caller;
        final Map<String, Call> callees = new HashMap<>(2);
        long self;
        long total;

        Call(String name, @Nullable Call caller) {
            this.name = name;
            this.caller = caller;
        }
    }

    /** A row, which is shown if it is among the heaviest. */
    private static final class Row {
        final Call call;
        final int depth;
        final int skipped;
        final List<Row> siblings;
        final List<Row> shownCallees = new ArrayList<>();

        Row(Call call, int depth, int skipped, List<Row> siblings) {
            this.call = call;
            this.depth = depth;
            this.skipped = skipped;
            this.siblings = siblings;
        }
    }

    private final Call root = new Call("", null);
    private final List<Call> calls = new ArrayList<>();
    private final Columns columns;

    /** The tree has the outermost matching frames for its roots. */
    TextTree(CallTree tree, Predicate<Frame> matches, Columns columns) {
        this.columns = columns;
        @Nullable Call[] byNode = new Call[tree.nodes().size()];
        for (Node node : tree.nodes()) {
            Node callerNode = node.caller();
            Call caller = callerNode == null ? null : byNode[callerNode.id()];
            String name = node.frame().name();
            if (caller != null || matches.test(node.frame())) {
                Call call =
                        caller == null ? callee(root, name) : caller.name.equals(name) ? caller : callee(caller, name);
                call.self += node.self();
                byNode[node.id()] = call;
            }
        }
        for (Call call : calls.reversed()) {
            call.total += call.self;
            if (call.caller != null) {
                call.caller.total += call.total;
            }
        }
    }

    private Call callee(Call caller, String name) {
        return caller.callees.computeIfAbsent(name, _ -> {
            calls.add(new Call(name, caller));
            return calls.getLast();
        });
    }

    List<String> lines(int rows) {
        List<String> lines = new ArrayList<>(List.of(ROW.formatted("Total", "Self", "Method")));
        Deque<Row> pending = new ArrayDeque<>(heaviest(rows));
        while (!pending.isEmpty()) {
            Row row = pending.pop();
            String gap = row.skipped == 0 ? "" : "(via " + row.skipped + " frames) ";
            String text = "  ".repeat(Math.min(row.depth, MAX_INDENT)) + gap + Printable.of(row.call.name);
            lines.add(ROW.formatted(columns.share(row.call.total), columns.share(row.call.self), text));
            row.shownCallees.reversed().forEach(pending::push);
        }
        int hidden = calls.size() - (lines.size() - 1);
        if (hidden > 0) {
            lines.add(ROW.formatted("", "", Columns.more(hidden)));
        }
        return lines;
    }

    /** The roots of the heaviest rows. If not all calls fit, corridors are skipped, or they would take every row. */
    private List<Row> heaviest(int rows) {
        List<Row> roots = new ArrayList<>();
        Queue<Row> candidates = new PriorityQueue<>(Comparator.comparing(row -> row.call, HEAVIEST_FIRST));
        root.callees.values().forEach(call -> candidates.add(new Row(call, 0, 0, roots)));
        for (int shown = 0; shown < rows && !candidates.isEmpty(); shown++) {
            Row row = candidates.remove();
            row.siblings.add(row);
            List<Call> corridor = calls.size() > rows && row.skipped == 0 ? corridor(row.call) : List.of();
            if (corridor.size() > 2) {
                candidates.add(new Row(corridor.getLast(), row.depth + 1, corridor.size() - 1, row.shownCallees));
            } else {
                for (Call callee : row.call.callees.values()) {
                    candidates.add(new Row(callee, row.depth + 1, 0, row.shownCallees));
                }
            }
        }
        return roots;
    }

    private static List<Call> corridor(Call start) {
        List<Call> corridor = new ArrayList<>();
        for (Call call = start; ; ) {
            call = call.callees.values().stream().min(HEAVIEST_FIRST).orElse(null);
            if (call == null || (double) call.total < STRAIGHT_ON * (double) start.total) {
                return corridor;
            }
            corridor.add(call);
        }
    }
}
