package dev.sonde.report;

import dev.sonde.model.MethodTotal;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lays out tables of one profile's weights. Every share is of the whole profile. */
final class Columns {
    private static final String SHARE_ROW = "%7s %10s  %s";
    private static final String SELF_AND_TOTAL_ROW = "%7s " + SHARE_ROW;

    private final Metric metric;
    private final long whole;

    Columns(ProfileData data) {
        metric = data.metric();
        whole = data.total();
    }

    /** The first rows, with their self and total weights, and a line for the rest. */
    List<String> selfAndTotal(String subject, List<MethodTotal> all, int rows) {
        List<String> lines = new ArrayList<>();
        lines.add(SELF_AND_TOTAL_ROW.formatted("Self", "Total", "Self " + Units.noun(metric), subject));
        for (MethodTotal row : all.subList(0, Math.min(rows, all.size()))) {
            lines.add(SELF_AND_TOTAL_ROW.formatted(
                    share(row.self()), share(row.total()), weight(row.self()), Printable.of(row.name())));
        }
        if (all.size() > rows) {
            long self = all.stream().skip(rows).mapToLong(MethodTotal::self).sum();
            lines.add(SELF_AND_TOTAL_ROW.formatted(share(self), "", weight(self), more(all.size() - rows)));
        }
        return lines;
    }

    /** The heaviest of parts that do not overlap, and a line for the rest. */
    List<String> parts(String subject, Map<String, Long> weights, int rows) {
        List<Map.Entry<String, Long>> all = weights.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .toList();
        List<String> lines = new ArrayList<>();
        lines.add(SHARE_ROW.formatted("Share", "Total " + Units.noun(metric), subject));
        for (Map.Entry<String, Long> part : all.subList(0, Math.min(rows, all.size()))) {
            lines.add(
                    SHARE_ROW.formatted(share(part.getValue()), weight(part.getValue()), Printable.of(part.getKey())));
        }
        if (all.size() > rows) {
            long rest = all.stream().skip(rows).mapToLong(Map.Entry::getValue).sum();
            lines.add(SHARE_ROW.formatted(share(rest), weight(rest), more(all.size() - rows)));
        }
        return lines;
    }

    String share(long weight) {
        return Units.percent(whole == 0 ? 0 : (double) weight / whole);
    }

    String weight(long weight) {
        return weight == 0 ? "-" : Units.weight(metric, weight);
    }

    static String more(int count) {
        return "(" + Units.count(count) + " more)";
    }
}
