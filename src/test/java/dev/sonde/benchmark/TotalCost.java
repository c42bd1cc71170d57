package dev.sonde.benchmark;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workloads.Overhead;
import workloads.StolenInTurns;

/**
 * All that Sonde costs javac at the default interval: its samples, at their price in Stolen, its threads, and the JIT's
 * work on it. For wall and lock, its threads once they are warm.
 */
final class TotalCost implements Figure {
    private static final String GOAL = "under 0.5%";

    private static final Pattern JIT = Pattern.compile("Sonde's own methods \\(([\\d.]+)%");

    @Override
    public List<Row> measure(Lab lab) {
        double price =
                Observation.of(lab.workload(StolenInTurns.class, 2, "100")).printed("sonde_ns");
        Observation seen = Observation.of(lab.workload(Overhead.class, 60, ShareUnder.SOURCES, "cpu"));
        double all = seen.printed("first_all") + seen.printed("second_all");
        double samples = 100 * seen.printed("samples") * price / all;
        double own = 100 * (seen.printed("first_own") + seen.printed("second_own")) / all;
        Matcher note = JIT.matcher(seen.out());
        double jit = note.find() ? Double.parseDouble(note.group(1)) : 0;
        return List.of(
                Row.alone("Compile: samples at their price", "%.2f%%", samples, ""),
                Row.alone("Compile: with Sonde's threads, start included", "%.2f%%", samples + own, GOAL),
                Row.alone("Compile: with the JIT's work on Sonde too", "%.1f%%", samples + own + jit, GOAL),
                Row.alone("Compile: samples and threads, second half", "%.2f%%", samples + steady(seen), GOAL),
                steady(lab, "wall"),
                steady(lab, "lock"));
    }

    private static Row steady(Lab lab, String metric) {
        Observation seen = Observation.of(lab.workload(Overhead.class, 20, ShareUnder.SOURCES, metric));
        return Row.alone("Compile: threads for " + metric + ", second half", "%.2f%%", steady(seen), "");
    }

    private static double steady(Observation seen) {
        return 100 * seen.printed("second_own") / seen.printed("second_all");
    }
}
