package dev.sonde.codec.collapsed;

import dev.sonde.model.CallTree;
import dev.sonde.model.CallTree.Node;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes collapsed text: a line for each stack of names, root first, with its intervals, bytes or nanoseconds. */
public final class CollapsedWriter {
    /**
     * The line of the nodes that are written alike, or the lines of their callees. The two sort apart: "run", then
     * "run0", then "run;work".
     *
     * @param text the name, with a semicolon if it stands for the callees
     * @param caller the step that leads here
     */
    private record Step(
            String text, List<Node> nodes, @Nullable Step caller) {}

    private final Map<String, String> names = new HashMap<>();
    private final Deque<Step> pending = new ArrayDeque<>();

    private CollapsedWriter() {}

    public static void write(ProfileData data, Writer out) throws IOException {
        List<Step> lines = new CollapsedWriter().sorted(CallTree.of(data));
        boolean inIntervals = data.metric() == Metric.CPU || data.metric() == Metric.WALL;
        long[] counts = counts(lines, inIntervals ? data.interval() : 1);
        Deque<String> path = new ArrayDeque<>();
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < counts.length; i++) {
            for (Step step = lines.get(i); step != null; step = step.caller) {
                path.push(step.text);
            }
            line.setLength(0);
            while (!path.isEmpty()) {
                line.append(path.pop());
            }
            out.write(line.append(' ').append(counts[i]).append('\n').toString());
        }
    }

    /** The lines in the order of their text, which may be too large to hold. */
    private List<Step> sorted(CallTree tree) {
        List<Step> lines = new ArrayList<>();
        push(tree.roots(), null);
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (step.text.endsWith(";")) {
                List<Node> callees = new ArrayList<>();
                step.nodes.forEach(node -> callees.addAll(node.callees()));
                push(callees, step);
            } else {
                lines.add(step);
            }
        }
        return lines;
    }

    private void push(List<Node> siblings, @Nullable Step caller) {
        TreeMap<String, List<Node>> byText = new TreeMap<>();
        for (Node node : siblings) {
            String text = names.computeIfAbsent(node.frame().name(), CollapsedWriter::asCaller);
            if (node.hasCallees()) {
                byText.computeIfAbsent(text, _ -> new ArrayList<>(1)).add(node);
            }
            if (node.sampled()) {
                byText.computeIfAbsent(text.substring(0, text.length() - 1), _ -> new ArrayList<>(1))
                        .add(node);
            }
        }
        while (!byText.isEmpty()) {
            Map.Entry<String, List<Node>> last = byText.pollLastEntry();
            pending.push(new Step(last.getKey(), last.getValue(), caller));
        }
    }

    private static String asCaller(String name) {
        String text = Printable.of(name).replace(';', ':').strip();
        return text.isEmpty() ? "[unnamed];" : text.concat(";");
    }

    /**
     * Rounds the running sum and not each line, so that errors cancel within each caller. A line that is raised to 1
     * borrows from the lines after it, and what is still owed at the end is taken from those before.
     */
    private static long[] counts(List<Step> lines, long interval) {
        long[] counts = new long[lines.size()];
        long weight = 0;
        long written = 0;
        for (int i = 0; i < counts.length; i++) {
            for (Node node : lines.get(i).nodes) {
                weight += node.self();
            }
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
