package dev.sonde.report;

import dev.sonde.model.Durations;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanFilters;
import dev.sonde.model.SpanLog;
import dev.sonde.model.TimedSpan;
import dev.sonde.model.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of spans' durations, and of the slowest ones. */
public final class SpanTables {
    private static final String NAME_ROW = "%10s %9s %9s %9s  %s";
    private static final String SINGLE_ROW = "%10s %9s  %s";
    private static final int ROWS = 20;
    private static final int ROWS_PER_SINGLE = 4;

    private SpanTables() {}

    public static Listing durations(ProfileData data) {
        SpanLog log = data.provenance().spans();
        long count =
                log.durations().values().stream().mapToLong(Durations::count).sum();
        String headline = log.isEmpty()
                ? SpanFilters.NO_SPANS
                : "Spans: " + Units.count(count) + " closed in "
                        + Units.time(data.duration().toNanos());
        return new Listing(
                headline, TextTable.warnings(data), rows -> log.isEmpty() ? List.of() : lines(data, rows), ROWS);
    }

    /** Empty if there is none. */
    public static String heaviestName(ProfileData data) {
        return names(data.provenance().spans()).stream().findFirst().orElse("");
    }

    /** Those that take the most time in all come first. */
    static List<String> names(SpanLog log) {
        return Stream.concat(
                        log.durations().keySet().stream(),
                        log.singles().stream().map(TimedSpan::name))
                .distinct()
                .sorted(Comparator.<String>comparingDouble(
                                name -> -sum(log.durations().get(name)))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    private static double sum(@Nullable Durations all) {
        return all == null ? 0 : (double) all.mean(0, all.count()) * (double) all.count();
    }

    private static List<String> lines(ProfileData data, int rows) {
        SpanLog log = data.provenance().spans();
        List<String> names = names(log);
        List<String> lines = new ArrayList<>(List.of(NAME_ROW.formatted("Count", "Median", "99th", "Longest", "Span")));
        names.stream().limit(rows).forEach(name -> lines.add(row(log, name)));
        if (names.size() > rows) {
            lines.add(NAME_ROW.formatted("", "", "", "", Columns.more(names.size() - rows)));
        }
        lines.add("");
        lines.add(SINGLE_ROW.formatted("Took", "Began at", "The slowest, with their labels"));
        log.singles().stream()
                .sorted(TimedSpan.SLOWEST_FIRST)
                .limit(Math.ceilDiv(rows, ROWS_PER_SINGLE))
                .forEach(span -> lines.add(row(span, data.start())));
        return lines;
    }

    private static String row(SpanLog log, String name) {
        Durations all = log.durations().get(name);
        int open = log.singles(name, true).size();
        String title = Printable.of(name)
                + (open == 0 ? "" : " (" + open + (open == SpanLog.MAX_SINGLES ? " or more" : "") + " still open)");
        if (all == null) {
            return NAME_ROW.formatted(0, "-", "-", "-", title);
        }
        long longest = log.exceededBy(name, 1) + 1;
        return NAME_ROW.formatted(
                Units.count(all.count()),
                Units.time(Math.min(longest, log.exceededBy(name, all.count() / 2 + 1) + 1)),
                Units.time(Math.min(longest, log.exceededBy(name, all.count() / 100 + 1) + 1)),
                Units.time(longest),
                title);
    }

    private static String row(TimedSpan span, Instant start) {
        String labels = new TreeMap<>(span.labels())
                .entrySet().stream()
                        .map(label -> ' ' + label.getKey() + '=' + label.getValue())
                        .collect(Collectors.joining());
        Duration offset = Duration.between(start, Instant.ofEpochSecond(0, span.start()));
        return SINGLE_ROW.formatted(
                Units.time(span.duration()),
                Units.time(TimeUnit.NANOSECONDS.convert(offset)),
                Printable.of(span.name() + (span.isOpen() ? " (still open)" : "") + labels));
    }
}
