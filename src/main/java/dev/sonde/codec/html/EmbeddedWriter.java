package dev.sonde.codec.html;

import dev.sonde.io.PageOutput;
import dev.sonde.model.CallTree;
import dev.sonde.model.CallTree.Node;
import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SavedSpans;
import dev.sonde.model.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes a whole profile as the text that a flame graph carries; docs/formats.md has its layout. Any change to that
 * layout needs a new {@link #VERSION}, and {@link EmbeddedReader} must go on reading the old ones.
 */
public final class EmbeddedWriter {
    static final int VERSION = 2;

    private final Numbering<String> strings = new Numbering<>();
    private final Numbering<Frame> frames = new Numbering<>();
    private final Numbering<Origin> origins = new Numbering<>();
    private final CallTree tree = new CallTree();
    private final ProfileData data;
    private final List<String> spans;
    private final PageOutput out;

    private EmbeddedWriter(ProfileData data, PageOutput out) {
        SavedSpans saved = new SavedSpans(data);
        this.data = saved.data();
        spans = saved.rows();
        this.out = out;
    }

    public static void write(ProfileData data, PageOutput out) throws IOException {
        new EmbeddedWriter(data, out).write();
    }

    private void write() throws IOException {
        // The strings come first in the file, so all that refers to one is numbered before anything is written.
        List<Event> events = data.events();
        int[] stackOfEvent = new int[events.size()];
        int[] originOfEvent = new int[events.size()];
        // Samples share their origins, and an origin's own hash walks all its labels.
        IdentityHashMap<Origin, Integer> sameOrigin = new IdentityHashMap<>();
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            stackOfEvent[i] = tree.id(event.stack());
            Integer origin = sameOrigin.get(event.origin());
            if (origin == null) {
                origin = origins.of(event.origin());
                sameOrigin.put(event.origin(), origin);
            }
            originOfEvent[i] = origin;
            strings.of(event.flaw().name());
        }
        int[] frameOfStack = new int[tree.nodes().size()];
        for (Node node : tree.nodes()) {
            frameOfStack[node.id()] = frames.of(node.frame());
        }
        List<String> frameRows = new ArrayList<>();
        for (Frame frame : frames.values) {
            frameRows.add(frame(frame));
        }
        List<String> originRows = new ArrayList<>();
        for (Origin origin : origins.values) {
            originRows.add(origin(origin));
        }

        line("sonde-profile " + VERSION);
        line("metric " + data.metric().name());
        line("interval " + data.interval());
        line("start " + Units.utc(data.start()) + 'Z');
        line("duration " + data.duration());
        section("losses", losses());
        texts("warnings", data.provenance().warnings());
        texts("notes", data.provenance().notes());
        texts("strays", data.provenance().outOfScope().saved());
        texts("own", data.ownCode().saved());
        texts("spans", spans);
        texts("strings", strings.values);
        section("frames", frameRows);
        stacks(frameOfStack);
        section("origins", originRows);
        events(stackOfEvent, originOfEvent);
        line("end");
    }

    private List<String> losses() {
        List<String> rows = new ArrayList<>();
        for (Loss loss : Loss.values()) {
            Long weight = data.provenance().losses().get(loss);
            if (weight != null) {
                rows.add(loss.name() + ' ' + weight);
            }
        }
        return rows;
    }

    private String frame(Frame frame) {
        return row(
                strings.of(frame.className()),
                strings.of(frame.methodName()),
                strings.of(frame.descriptor()),
                frame.line(),
                strings.of(frame.kind().name()));
    }

    private void stacks(int[] frameOfStack) throws IOException {
        line("stacks " + frameOfStack.length);
        for (Node node : tree.nodes()) {
            Node caller = node.caller();
            out.field(caller == null ? 0 : node.id() - caller.id(), ' ');
            out.field(frameOfStack[node.id()], '\n');
        }
    }

    private String origin(Origin origin) {
        StringBuilder row = new StringBuilder(row(
                origin.threadId(),
                strings.of(origin.threadName()),
                strings.of(origin.state().name())));
        for (Map.Entry<String, String> label : new TreeMap<>(origin.labels()).entrySet()) {
            row.append(' ').append(row(strings.of(label.getKey()), strings.of(label.getValue())));
        }
        return row.toString();
    }

    private void events(int[] stackOfEvent, int[] originOfEvent) throws IOException {
        line("events " + stackOfEvent.length);
        long previousTime = 0;
        for (int i = 0; i < stackOfEvent.length; i++) {
            Event event = data.events().get(i);
            out.field(stackOfEvent[i], ' ');
            out.field(event.weight() - data.interval(), ' ');
            out.field(event.count(), ' ');
            out.field(event.epochNanos() - previousTime, ' ');
            out.field(originOfEvent[i], ' ');
            out.field(strings.of(event.flaw().name()), '\n');
            previousTime = event.epochNanos();
        }
    }

    private static String row(long... numbers) {
        StringBuilder row = new StringBuilder();
        for (long number : numbers) {
            row.append(row.isEmpty() ? "" : " ").append(number);
        }
        return row.toString();
    }

    private void section(String name, List<String> rows) throws IOException {
        line(name + ' ' + rows.size());
        for (String row : rows) {
            line(row);
        }
    }

    private void texts(String name, List<String> texts) throws IOException {
        line(name + ' ' + texts.size());
        for (String text : texts) {
            line(QuotedText.quote(text));
        }
    }

    private void line(String text) throws IOException {
        out.text(text);
        out.text("\n");
    }

    /** Numbers values in the order in which they are first seen. */
    private static final class Numbering<T> {
        final List<T> values = new ArrayList<>();
        private final Map<T, Integer> numbers = new HashMap<>();

        int of(T value) {
            Integer known = numbers.get(value);
            if (known != null) {
                return known;
            }
            numbers.put(value, values.size());
            values.add(value);
            return values.size() - 1;
        }
    }
}
