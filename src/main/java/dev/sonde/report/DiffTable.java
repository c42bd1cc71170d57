package dev.sonde.report;

import dev.sonde.model.Estimate;
import dev.sonde.model.MethodTotal;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** The methods whose shares differ between two profiles by more than sampling explains. */
final class DiffTable {
    private static final String ROW = "%7s %7s %7s %7s  %s";
    private static final int ROWS = 10;

    private record Change(String name, double before, double after, Estimate difference) {
        boolean isBeyondNoise() {
            return difference.low() > 0 || difference.high() < 0;
        }

        String row() {
            return ROW.formatted(
                    before == 0 ? "-" : Units.percent(before),
                    after == 0 ? "-" : Units.percent(after),
                    (after > before ? "+" : "-") + Units.points(Math.abs(difference.value())),
                    Units.points(difference.margin()),
                    Printable.of(name) + (before == 0 ? " (new)" : after == 0 ? " (gone)" : ""));
        }
    }

    private static final class Side {
        final Map<String, MethodTotal> methods = new HashMap<>();
        private final double total;
        private final double samples;

        Side(ProfileData data) {
            MethodTotal.of(data).forEach(method -> methods.put(method.name(), method));
            total = (double) data.total();
            samples = Estimate.effectiveSamples(data);
        }

        Estimate share(String name, ToLongFunction<MethodTotal> weight) {
            MethodTotal method = methods.get(name);
            return Estimate.ofShare(method == null ? 0 : (double) weight.applyAsLong(method) / total, samples);
        }
    }

    private DiffTable() {}

    static Listing of(Comparison both) {
        Side before = new Side(both.before());
        Side after = new Side(both.after());
        List<Change> self = changes(before, after, MethodTotal::self);
        List<Change> total = changes(before, after, MethodTotal::total);
        List<String> head = new ArrayList<>();
        both.warnings().forEach(warning -> head.add(TextTable.WARNING + warning));
        head.add(both.title() + ", each as shares of its own total");
        return new Listing(head.getFirst(), head.subList(1, head.size()), rows -> lines(both, self, total, rows), ROWS);
    }

    private static List<String> lines(Comparison both, List<Change> self, List<Change> total, int rows) {
        List<String> lines = new ArrayList<>(both.extents());
        lines.add("");
        if (self.isEmpty() && total.isEmpty()) {
            lines.add("No method's share changed by more than the noise of sampling.");
        } else {
            lines.addAll(table("Method, by itself", self, rows));
            lines.addAll(table("Method, with its callees", total, rows));
            lines.add("Change and margin (95%) are in points. Changes within the noise of sampling are left out.");
        }
        both.trusts().forEach(trust -> lines.add(trust.getFirst()));
        return lines;
    }

    /** Largest first. */
    private static List<Change> changes(Side before, Side after, ToLongFunction<MethodTotal> weight) {
        Set<String> names = new TreeSet<>(before.methods.keySet());
        names.addAll(after.methods.keySet());
        return names.stream()
                .map(name -> {
                    Estimate was = before.share(name, weight);
                    Estimate now = after.share(name, weight);
                    return new Change(name, was.value(), now.value(), now.minus(was));
                })
                .filter(Change::isBeyondNoise)
                .sorted(Comparator.comparingDouble(
                        change -> -Math.abs(change.difference().value())))
                .toList();
    }

    private static List<String> table(String subject, List<Change> changes, int rows) {
        if (changes.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        lines.add(ROW.formatted("Before", "After", "Change", "Margin", subject));
        changes.stream().limit(rows).map(Change::row).forEach(lines::add);
        if (changes.size() > rows) {
            lines.add(ROW.formatted("", "", "", "", Columns.more(changes.size() - rows)));
        }
        lines.add("");
        return lines;
    }
}
