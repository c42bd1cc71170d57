package dev.sonde.config;

import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What users call the metrics, perf's other names for its events included. */
final class MetricNames {
    private MetricNames() {}

    /** Whether it is a metric, or one of perf's events that {@link #parse} has a reason to refuse. */
    static boolean isKnown(String name) {
        return find(plain(name)) != null || refusal(plain(name)) != null;
    }

    static Metric parse(String name) {
        Metric found = find(plain(name));
        if (found != null) {
            return found;
        }
        String refusal = refusal(plain(name));
        if (refusal != null) {
            throw new IllegalArgumentException("Sonde does not sample '" + name + "': " + refusal);
        }
        List<String> names = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            names.add(metric.toString());
        }
        throw ConfigParser.unknown("metric", name, names);
    }

    private static String plain(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static @Nullable Metric find(String name) {
        for (Metric metric : Metric.values()) {
            if (metric.toString().equals(name)) {
                return metric;
            }
        }
        return switch (name) {
            case "faults" -> Metric.PAGE_FAULTS;
            case "cpu-cycles" -> Metric.CYCLES;
            case "branch-instructions" -> Metric.BRANCHES;
            default -> null;
        };
    }

    private static @Nullable String refusal(String name) {
        return switch (name) {
            case "context-switches", "cs", "cpu-migrations", "migrations" ->
                "it happens in the kernel while a thread is about to block, and a signal then would cut the thread's"
                        + " system call short. Fix: record wall or lock, which show where threads wait.";
            case "cpu-clock", "task-clock" -> "it is CPU time. Fix: record cpu.";
            default -> null;
        };
    }
}
