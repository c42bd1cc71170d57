package dev.sonde.format;

import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import dev.sonde.store.CallTree;
import dev.sonde.store.CallTree.Node;
import dev.sonde.store.Dataset;
import dev.sonde.store.Frame;
import dev.sonde.store.Stack;
import dev.sonde.store.StackTable;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes collapsed text: a line for each stack of names, root first, with its intervals, bytes or nanoseconds. */
final class CollapsedWriter {
    private CollapsedWriter() {}

    static void write(Dataset data, Writer out) throws IOException {
        List<Node> lines = sorted(byName(CallTree.of(data)));
        long[] counts = counts(lines, data.metric() == Metric.CPU || data.metric() == Metric.WALL ? data.interval() : 1);
        Deque<String> names = new ArrayDeque<>();
        for (int i = 0; i < counts.length; i++) {
            for (Node node = lines.get(i); node != null; node = node.caller()) {
                names.push(node.frame().name());
            }
            while (!names.isEmpty()) {
                out.append(names.pop()).append(names.isEmpty() ? ' ' : ';');
            }
            out.append(Long.toString(counts[i])).append('\n');
        }
    }

    /** Merges the stacks that would be written alike. */
    private static CallTree byName(CallTree tree) {
        StackTable table = new StackTable(Integer.MAX_VALUE);
        Map<String, Frame> frames = new HashMap<>();
        Stack[] stacks = new Stack[tree.nodes().size()];
        CallTree merged = new CallTree();
        for (Node node : tree.nodes()) {
            Node caller = node.caller();
            Frame frame = frames.computeIfAbsent(node.frame().name(), CollapsedWriter::neutral);
            stacks[node.id()] = table.call(caller == null ? null : stacks[caller.id()], frame);
            if (node.sampled()) {
                merged.add(stacks[node.id()], node.self());
            }
        }
        return merged;
    }

    private static Frame neutral(String name) {
        String text = Printable.of(name).replace(';', ':').strip();
        return text.isEmpty() ? Frame.marker("unnamed") : Frame.function(text, Kind.NATIVE);
    }

    /** A node's own line, or the lines of its callees. They sort apart: "run", then "run0", then "run;work". */
    private record Step(Node node, boolean callees, String text) {}

    /** The sampled nodes in the order of their text, which may be too large to hold. */
    private static List<Node> sorted(CallTree tree) {
        List<Node> lines = new ArrayList<>();
        Deque<Step> pending = new ArrayDeque<>();
        pushSorted(tree.roots(), pending);
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (step.callees()) {
                pushSorted(step.node().callees(), pending);
            } else {
                lines.add(step.node());
            }
        }
        return lines;
    }

    private static void pushSorted(List<Node> siblings, Deque<Step> pending) {
        List<Step> steps = new ArrayList<>();
        for (Node node : siblings) {
            if (node.sampled()) {
                steps.add(new Step(node, false, node.frame().name()));
            }
            steps.add(new Step(node, true, node.frame().name() + ';'));
        }
        steps.sort(Comparator.comparing(Step::text).reversed());
        steps.forEach(pending::push);
    }

    /**
     * Rounds the running sum and not each line, so that errors cancel within each caller. A line that is raised to 1
     * borrows from the lines after it, and what is still owed at the end is taken from those before.
     */
    private static long[] counts(List<Node> lines, long interval) {
        long[] counts = new long[lines.size()];
        long weight = 0;
        long written = 0;
        for (int i = 0; i < counts.length; i++) {
            weight += lines.get(i).self();
            counts[i] = Math.max(1, rounded(weight, interval) - written);
            written += counts[i];
        }
        long owed = written - rounded(weight, interval);
        for (int i = counts.length - 1; i >= 0 && owed > 0; i--) {
            long taken = Math.min(owed, counts[i] - 1);
            counts[i] -= taken;
            owed -= taken;
        }
        return counts;
    }

    private static long rounded(long weight, long interval) {
        return (weight + interval / 2) / interval;
    }
}
