package dev.sonde.agent;

import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.ProfileData;
import dev.sonde.report.Listing;
import dev.sonde.report.Queries;
import dev.sonde.report.SpanTables;
import dev.sonde.report.Summary;
import dev.sonde.report.WhySlow;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What to show of a profile: a {@link Selection}, and the tables that are asked for in place of the summary. */
public final class View {
    public static final String BY = "by";
    public static final String LINES = "lines";
    public static final String TREE = "tree";
    public static final String CALLERS = "callers";
    public static final String CALLEES = "callees";
    public static final String SPANS = "list-spans";
    public static final String WHY_SLOW = "why-slow";
    public static final String ROWS = "rows";

    private static final List<String> TABLES = List.of(SPANS, WHY_SLOW, BY, LINES, TREE, CALLERS, CALLEES);
    private static final List<String> MAY_BE_BARE = List.of(LINES, TREE, SPANS, WHY_SLOW, Selection.HOLDERS);

    static final List<String> NAMES = List.of(
            Selection.INCLUDE,
            Selection.EXCLUDE,
            Selection.HIDE,
            Selection.LABEL,
            Selection.THREAD,
            Selection.STATE,
            Selection.FROM,
            Selection.TO,
            Selection.SLOWEST,
            Selection.SLOWER_THAN,
            Selection.HOLDERS,
            SPANS,
            WHY_SLOW,
            BY,
            LINES,
            TREE,
            CALLERS,
            CALLEES,
            ROWS);

    private final List<String> items;
    private final Map<String, List<String>> options = new LinkedHashMap<>();
    private final @Nullable Selection selection;
    private final int rows;

    /**
     * @param items each a name, and perhaps {@code =} and a value
     * @throws IllegalArgumentException if a value is not possible
     */
    public View(List<String> items) {
        this.items = List.copyOf(items);
        for (String item : items) {
            String name = AgentOptions.name(item);
            String value = AgentOptions.value(item);
            if (value.isBlank() && !MAY_BE_BARE.contains(name)) {
                throw new IllegalArgumentException(
                        "The option " + name + " is empty. Give it a value, or leave it out.");
            }
            options.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
        }
        selection = items.isEmpty() ? null : new Selection(options);
        rows = options.containsKey(ROWS) ? rows(options.get(ROWS).getLast()) : 0;
    }

    private static int rows(String value) {
        if (!value.strip().matches("0*[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("The number of rows is a whole number from 1 up, not '" + value + "'.");
        }
        return Integer.parseInt(value.strip());
    }

    public List<String> items() {
        return items;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof View that && items.equals(that.items);
    }

    @Override
    public int hashCode() {
        return items.hashCode();
    }

    /** Throws an {@link IllegalArgumentException} if it asks for what none of these metrics has. */
    public void check(List<Metric> metrics) {
        if (options.containsKey(Selection.HOLDERS) && !metrics.contains(Metric.LOCK)) {
            throw new IllegalArgumentException(
                    "Only a lock profile has holders, and this is of " + metrics + ". Record with -e lock.");
        }
    }

    public ProfileData select(ProfileData data) {
        return selection == null ? data : selection.of(data);
    }

    /** For a recording, which cannot be read again: if nothing of it is selected, all is kept, with a warning. */
    public ProfileData selectOrKeep(ProfileData data) {
        ProfileData selected = select(data);
        if (!selected.events().isEmpty() || data.events().isEmpty()) {
            return selected;
        }
        return data.with(selected.provenance()).warned(List.of("The selection left no sample, so all are kept."));
    }

    /** The text for profiles that have been selected. It ends without a line break. */
    public String text(List<ProfileData> profiles) {
        return profiles.stream().map(this::text).collect(Collectors.joining("\n\n"));
    }

    private String text(ProfileData data) {
        List<String> tables = new ArrayList<>();
        for (String name : TABLES) {
            for (String value : options.getOrDefault(name, List.of())) {
                tables.add(text(table(data, name, value.strip())));
            }
        }
        if (tables.isEmpty()) {
            return rows == 0 ? new Summary(data).text() : new Summary(data).text(rows);
        }
        return String.join("\n\n", tables);
    }

    public String text(Listing table) {
        return (rows == 0 ? table : table.limit(rows)).text(JshellValueLimit.NONE);
    }

    private static Listing table(ProfileData data, String name, String value) {
        Queries queries = new Queries(data);
        return switch (name) {
            case SPANS -> SpanTables.durations(data);
            case WHY_SLOW -> new WhySlow(data, value.isEmpty() ? SpanTables.heaviestName(data) : value).listing();
            case LINES -> value.isEmpty() ? queries.hotLines() : queries.hotLines(value);
            case TREE -> value.isEmpty() ? queries.callTree() : queries.callTree(value);
            case CALLERS -> queries.callers(value);
            case CALLEES -> queries.callees(value);
            default ->
                switch (value) {
                    case "method" -> queries.hotMethods();
                    case "line" -> queries.hotLines();
                    case "thread" -> queries.threadTotals();
                    case "state" -> queries.stateTotals();
                    default -> queries.labelTotals(value.replaceFirst("^label[:=]", ""));
                };
        };
    }
}
