package dev.sonde.report;

import dev.sonde.model.CallTree;
import dev.sonde.model.CallTree.Node;
import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.MethodTotal;
import dev.sonde.model.NamePattern;
import dev.sonde.model.NearestNames;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the usual questions about a profile, in text. */
public final class Queries {
    private static final int MAX_NAMED_KEYS = 10;

    private final ProfileData data;
    private final Columns columns;

    public Queries(ProfileData data) {
        this.data = data;
        this.columns = new Columns(data);
    }

    public Listing hotMethods() {
        List<MethodTotal> methods = MethodTotal.of(data);
        return Listing.of(data, ofAll("Hottest methods"), rows -> columns.selfAndTotal("Method", methods, rows));
    }

    public Listing hotLines() {
        List<MethodTotal> lines = MethodTotal.of(CallTree.of(data), Queries::line);
        return Listing.of(data, ofAll("Hottest lines"), rows -> columns.selfAndTotal("Line", lines, rows));
    }

    /** By total, since a method's costly line is often a call. */
    public Listing hotLines(String pattern) {
        return about(pattern, "Lines of", (tree, matches, headline) -> {
            var wanted = tree.nodes().stream()
                    .map(Node::frame)
                    .filter(matches)
                    .map(Queries::line)
                    .collect(Collectors.toSet());
            List<MethodTotal> lines = MethodTotal.of(tree, Queries::line).stream()
                    .filter(line -> wanted.contains(line.name()))
                    .sorted(Comparator.comparingLong(MethodTotal::total).reversed())
                    .toList();
            return Listing.of(data, headline, rows -> columns.selfAndTotal("Line", lines, rows));
        });
    }

    /** Compiled code's entry, for one, belongs to no line. Its bare name would pass for the whole method. */
    private static String line(Frame frame) {
        return switch (frame.kind()) {
            case INTERPRETED, COMPILED, INLINED -> frame + (frame.line() == Frame.NO_LINE ? " (no line)" : "");
            case NATIVE, STUB, KERNEL, TYPE -> frame.name();
        };
    }

    /** A sample counts for the caller of its outermost match, so recursion hides no caller and none counts twice. */
    public Listing callers(String pattern) {
        return about(pattern, "Callers of", (tree, matches, headline) -> {
            Map<String, Long> callers = sum(tree, (node, inherited) -> {
                if (inherited != null || !matches.test(node.frame())) {
                    return inherited;
                }
                Node caller = node.caller();
                return caller == null ? "(no caller)" : caller.frame().name();
            });
            return Listing.of(data, headline, rows -> columns.parts("Caller", callers, rows));
        });
    }

    /** A sample counts for the callee of its innermost match. */
    public Listing callees(String pattern) {
        return about(pattern, "Callees of", (tree, matches, headline) -> {
            Map<String, Long> callees = sum(tree, (node, inherited) -> {
                if (matches.test(node.frame())) {
                    return "(self)";
                }
                Node caller = node.caller();
                return caller != null && matches.test(caller.frame())
                        ? node.frame().name()
                        : inherited;
            });
            return Listing.of(data, headline, rows -> columns.parts("Callee", callees, rows));
        });
    }

    public Listing callTree() {
        return Listing.of(data, ofAll("Call tree"), new TextTree(CallTree.of(data), _ -> true, columns)::lines);
    }

    public Listing callTree(String pattern) {
        return about(
                pattern,
                "Call tree of",
                (tree, matches, headline) -> Listing.of(data, headline, new TextTree(tree, matches, columns)::lines));
    }

    public Listing threadTotals() {
        return totals(
                "Totals by thread", "Thread", event -> event.threadName().isEmpty() ? "(no name)" : event.threadName());
    }

    public Listing stateTotals() {
        return totals("Totals by state", "State", event -> event.state().name());
    }

    public Listing labelTotals(String key) {
        List<String> keys = data.events().stream()
                .flatMap(event -> event.labels().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        if (keys.contains(key)) {
            return totals("Totals by " + key, "Value", event -> event.labels().getOrDefault(key, "(no label)"));
        }
        String fix = keys.isEmpty()
                ? "Set it with Sonde.label."
                : keys.stream()
                        .limit(MAX_NAMED_KEYS)
                        .collect(Collectors.joining(
                                ", ", "The keys are: ", keys.size() > MAX_NAMED_KEYS ? ", ..." : "."));
        return Listing.nothing(data, "No sample has the label \"" + key + "\". " + fix);
    }

    private Listing totals(String title, String subject, Function<Event, String> part) {
        Map<String, Long> weights = data.events().stream().collect(Collectors.toMap(part, Event::weight, Long::sum));
        return Listing.of(data, ofAll(title), rows -> columns.parts(subject, weights, rows));
    }

    private String ofAll(String title) {
        return title + ": " + Captions.total(data);
    }

    private interface Answer {
        Listing of(CallTree tree, Predicate<Frame> matches, String headline);
    }

    private Listing about(String text, String title, Answer answer) {
        NamePattern pattern = new NamePattern(text);
        Predicate<Frame> matches = pattern.remembering();
        CallTree tree = CallTree.of(data);
        if (tree.nodes().stream().map(Node::frame).noneMatch(matches)) {
            return Listing.nothing(data, NearestNames.noMatch(text, data));
        }
        String share = Units.percent(data.share(pattern));
        return answer.of(tree, matches, title + ' ' + text + ": " + share + " of " + Captions.total(data));
    }

    /** Names the part that a stack counts for, if any, given the one that its caller counts for. */
    private interface Part {
        @Nullable
        String of(Node node, @Nullable String inherited);
    }

    private static Map<String, Long> sum(CallTree tree, Part part) {
        Map<String, Long> weights = new HashMap<>();
        @Nullable String[] parts = new String[tree.nodes().size()];
        for (Node node : tree.nodes()) {
            Node caller = node.caller();
            String name = part.of(node, caller == null ? null : parts[caller.id()]);
            parts[node.id()] = name;
            if (name != null && node.sampled()) {
                weights.merge(name, node.self(), Long::sum);
            }
        }
        return weights;
    }
}
