package dev.sonde.report;

import dev.sonde.model.Durations;
import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.Holder;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanFilters;
import dev.sonde.model.SpanLog;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import dev.sonde.model.Wait;
import dev.sonde.report.Charges.Charge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares the mean of one name's slowest spans with that of its typical ones, cause by cause. */
public final class WhySlow {
    private static final String ROW = "%9s %9s %9s  %s";
    private static final double SLOWEST = 0.01;

    /** Those that are slower than the rest are not typical, even if they are not among the slowest. */
    private static final double NOT_TYPICAL = 0.1;

    private static final int ROWS = 10;
    private static final int MAX_PATH = 3;
    private static final int MAX_NAMED = 8;

    /** A smaller part of the slow spans' total is left out. */
    private static final double MIN_EXCESS = 0.005;

    /** @param path of own methods, since one helper may serve several causes */
    private record Cause(List<String> path, @Nullable Wait waitedFor) {}

    private static final class Sums {
        final Map<String, Double> descriptions = new HashMap<>();
        double slow;
        double typical;

        double excess() {
            return slow - typical;
        }
    }

    private final ProfileData data;
    private final String name;
    private final Charges charges;
    private final Map<Stack, List<String>> ownMethods = new HashMap<>();

    /** The own methods that take much more of a slow span than of a typical one. */
    private final Set<String> telling = new HashSet<>();

    private final Map<Cause, Sums> causes = new HashMap<>();

    public WhySlow(ProfileData data, String name) {
        this.data = data;
        this.name = name;
        charges = new Charges(data);
    }

    public Listing listing() {
        SpanLog log = data.provenance().spans();
        Durations all = log.durations().get(name);
        if (all == null || all.count() < 2) {
            return new Listing(whyNot(log), TextTable.warnings(data), _ -> List.of(), ROWS);
        }
        long slow = log.countOfSlowest(name, SLOWEST);
        long notTypical = log.countOfSlowest(name, NOT_TYPICAL);
        long slowBound = log.exceededBy(name, slow);
        long typicalBound = log.exceededBy(name, notTypical);
        ProfileData slowest = SpanFilters.inside(
                data, span -> !span.isOpen() && span.name().equals(name) && span.duration() > slowBound);
        ProfileData typical = SpanFilters.inside(
                data, span -> !span.isOpen() && span.name().equals(name) && span.duration() <= typicalBound);
        findTelling(meansOfMethods(slowest, slow), meansOfMethods(typical, all.count() - notTypical));
        slowest.events().forEach(event -> add(event, true, slow));
        typical.events().forEach(event -> add(event, false, all.count() - notTypical));
        String headline = "Why " + name + " is slow: its slowest " + Units.count(slow) + " of "
                + Units.count(all.count()) + " took " + Units.time(all.mean(0, slow)) + ", and a typical one "
                + Units.time(all.mean(notTypical, all.count()));
        return new Listing(headline, TextTable.warnings(data), rows -> lines(rows, slowest), ROWS);
    }

    private String whyNot(SpanLog log) {
        List<String> names = SpanTables.names(log);
        if (names.contains(name)) {
            return "Too few spans of \"" + name
                    + "\" have ended to compare. Fix: record for longer, or see slowest(1).";
        }
        return log.isEmpty()
                ? SpanFilters.NO_SPANS
                : names.stream()
                        .limit(MAX_NAMED)
                        .collect(Collectors.joining(
                                ", ",
                                "No span is named \"" + name + "\". The names are: ",
                                names.size() > MAX_NAMED ? ", ..." : "."));
    }

    private void add(Event event, boolean isSlow, long spans) {
        Charge charge = charges.of(event);
        Wait wait = charge.waitedFor();
        // A pause is one cause, wherever it catches a thread.
        boolean isPause = wait == Wait.GC_PAUSE || wait == Wait.SAFEPOINT || wait == Wait.CPU;
        List<String> path = isPause ? List.of() : path(event.stack(), charge);
        Sums sums = causes.computeIfAbsent(new Cause(path, wait), _ -> new Sums());
        double each = (double) event.weight() / (double) spans;
        if (isSlow) {
            sums.slow += each;
            String what =
                    isPause && wait != null ? "waiting for " + wait.object() : where(charge, path) + charge.cause();
            sums.descriptions.merge(what + holder(event), each, Double::sum);
        } else {
            sums.typical += each;
        }
    }

    /** What each own method takes of a span, with all that it calls. */
    private Map<String, Double> meansOfMethods(ProfileData part, long spans) {
        Map<String, Double> means = new HashMap<>();
        for (Event event : part.events()) {
            ownMethods(event.stack())
                    .forEach(method -> means.merge(method, (double) event.weight() / (double) spans, Double::sum));
        }
        return means;
    }

    private void findTelling(Map<String, Double> slow, Map<String, Double> typical) {
        // A method that most of a typical span is under tells nothing, however much it has grown.
        double longest = typical.values().stream().reduce(0.0, Math::max);
        slow.forEach((method, mean) -> {
            if (!typical.containsKey(method) || typical.get(method) < Math.min(mean, longest) / 2) {
                telling.add(method);
            }
        });
    }

    /** Outermost first. */
    private List<String> ownMethods(Stack innermost) {
        return ownMethods.computeIfAbsent(innermost, _ -> {
            Set<String> methods = new LinkedHashSet<>();
            for (Stack stack = innermost; stack != null; stack = stack.caller()) {
                if (charges.own().holds(stack.frame())) {
                    methods.add(Layout.withoutPackage(charges.methodOf(stack)));
                }
            }
            return List.copyOf(methods).reversed();
        });
    }

    /** From the first own method that tells the slow spans from the typical, or else from the innermost one's caller. */
    private List<String> path(Stack innermost, Charge charge) {
        List<String> methods = ownMethods(innermost);
        int first = 0;
        while (first < methods.size() && !telling.contains(methods.get(first))) {
            first++;
        }
        first = first < methods.size() ? first : Math.max(0, first - 2);
        return methods.isEmpty() ? List.of(charge.cause()) : methods.subList(first, methods.size());
    }

    private static String where(Charge charge, List<String> path) {
        Frame site = charge.site();
        if (site == null) {
            return "";
        }
        List<String> shown =
                path.size() <= MAX_PATH ? path : List.of(path.getFirst(), path.get(1), "...", path.getLast());
        return String.join(" > ", shown) + (site.line() == Frame.NO_LINE ? "" : ":" + site.line()) + ": ";
    }

    private String holder(Event event) {
        Holder holder = event.origin().holder();
        if (holder == null) {
            return "";
        }
        Charge charge = charges.of(holder.stack(), holder.state());
        return ", held up by " + (charge.site() == null ? charge.cause() : Layout.withoutPackage(charge.method()));
    }

    private List<String> lines(int rows, ProfileData slowest) {
        if (slowest.events().isEmpty()) {
            return List.of(
                    "No sample fell in the slowest. Fix: record wall time, for longer or at a shorter interval.");
        }
        double total = causes.values().stream().mapToDouble(sums -> sums.slow).sum();
        List<Map.Entry<Cause, Sums>> larger = new ArrayList<>(causes.entrySet());
        larger.removeIf(cause -> cause.getValue().excess() < MIN_EXCESS * total);
        larger.sort(Comparator.comparingDouble(cause -> -cause.getValue().excess()));
        // A wait for work that the span has handed on is explained by that work.
        if (excess(larger, false) >= excess(larger, true) * 0.8) {
            larger.sort(Comparator.comparing(cause -> isJoin(cause.getKey())));
        }
        List<String> lines =
                new ArrayList<>(List.of(ROW.formatted("More", "Slowest", "Typical", "Cause, for each span")));
        larger.stream().limit(rows).map(Map.Entry::getValue).forEach(sums -> lines.add(row(sums)));
        if (larger.size() > rows) {
            lines.add(ROW.formatted("", "", "", Columns.more(larger.size() - rows)));
        }
        lines.add("In the slowest: " + slowest.trustInBrief().getFirst().replaceFirst("^Trust: ", ""));
        return lines;
    }

    private static boolean isJoin(Cause cause) {
        return cause.waitedFor != null && cause.waitedFor.isForThreads();
    }

    private static double excess(List<Map.Entry<Cause, Sums>> causes, boolean ofJoins) {
        return causes.stream()
                .filter(cause -> isJoin(cause.getKey()) == ofJoins)
                .mapToDouble(cause -> cause.getValue().excess())
                .sum();
    }

    private String row(Sums sums) {
        Columns columns = new Columns(data);
        String description = Collections.max(sums.descriptions.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        return ROW.formatted(
                '+' + columns.weight(Math.round(sums.excess())),
                columns.weight(Math.round(sums.slow)),
                columns.weight(Math.round(sums.typical)),
                Printable.of(description));
    }
}
