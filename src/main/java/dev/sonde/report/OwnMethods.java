package dev.sonde.report;

import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.Holders;
import dev.sonde.model.Metrics;
import dev.sonde.model.OwnCode;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import dev.sonde.model.Wait;
import dev.sonde.report.Charges.Charge;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The table of the user's own methods, each charged with the library and JDK code that it calls. */
final class OwnMethods {
    private static final int FIGURES = 18;
    private static final int MAX_NAME = 38;
    private static final int MAX_CAUSE = 38;

    private static final class Row {
        final String name;
        final Map<Integer, Long> lines = new HashMap<>();
        final Map<String, Long> causes = new HashMap<>();
        long weight;
        double weighedAge;

        Row(String name) {
            this.name = name;
        }

        void add(Row part) {
            weight += part.weight;
            weighedAge += part.weighedAge;
            part.lines.forEach((line, more) -> lines.merge(line, more, Long::sum));
            part.causes.forEach((cause, more) -> causes.merge(cause, more, Long::sum));
        }

        String title() {
            return lines.isEmpty() ? name : name + ':' + heaviest(lines).getKey();
        }
    }

    private final ProfileData data;
    private final OwnCode own;
    private final Columns columns;
    private final Map<String, Row> methods = new HashMap<>();
    private final Row outside = new Row("(outside own code)");
    private final Row forThreads = new Row("(waiting for the threads above)");
    private final Row idle = new Row("(idle pool threads)");

    OwnMethods(ProfileData data, Shares shares) {
        this.data = data;
        Charges charges = new Charges(data);
        own = charges.own();
        columns = new Columns(data);
        Map<Charge, Row> parts = new HashMap<>();
        Map<Long, Long> joins = new HashMap<>();
        Map<Long, Long> work = new HashMap<>();
        for (Event event : data.events()) {
            Charge charge = charges.of(event);
            if (data.metric() == Metric.WALL && charge.site() != null && charge.waitedFor() != Wait.WORK) {
                (isJoin(charge) ? joins : work).merge(event.threadId(), event.weight(), Long::sum);
            }
            if (charge.site() != null || shares.of(event) == Shares.Part.PROGRAM) {
                Row part = parts.computeIfAbsent(charge, _ -> new Row(""));
                part.weight += event.weight();
                part.weighedAge += Metrics.isLevel(data.metric())
                        ? (double) TimeUnit.NANOSECONDS.convert(data.age(event)) * (double) event.weight()
                        : 0;
            }
        }
        boolean setsJoinsApart = showsAwaitedWork(joins, work);
        parts.forEach((charge, part) -> charge(charge, part, setsJoinsApart && isJoin(charge)));
    }

    private static boolean isJoin(Charge charge) {
        return charge.site() != null
                && charge.waitedFor() != null
                && charge.waitedFor().isForThreads();
    }

    /** A wait for other threads is the answer only where their work is not in the profile, as that of a remote call. */
    private static boolean showsAwaitedWork(Map<Long, Long> joins, Map<Long, Long> work) {
        if (joins.isEmpty()) {
            return false;
        }
        Map.Entry<Long, Long> longest = heaviest(joins);
        long others = work.values().stream().mapToLong(Long::longValue).sum() - work.getOrDefault(longest.getKey(), 0L);
        return others >= longest.getValue() / 2;
    }

    private void charge(Charge charge, Row part, boolean isApart) {
        Frame site = charge.site();
        part.causes.put(
                isApart && site != null ? "in " + Layout.shortName(site.toString(), MAX_CAUSE) : charge.cause(),
                part.weight);
        if (charge.waitedFor() == Wait.WORK) {
            idle.weight += part.weight;
        } else if (site == null || isApart) {
            (isApart ? forThreads : outside).add(part);
        } else {
            if (site.line() != Frame.NO_LINE) {
                part.lines.put(site.line(), part.weight);
            }
            methods.computeIfAbsent(charge.method(), Row::new).add(part);
        }
    }

    boolean isEmpty() {
        return methods.isEmpty();
    }

    /** The heaviest method's share and name. It must not be empty. */
    Map.Entry<String, String> first() {
        Row first = sorted().getFirst();
        return Map.entry(columns.share(first.weight), Printable.of(first.name));
    }

    String basis() {
        return Printable.of("Own code: " + own.basis());
    }

    private List<Row> sorted() {
        return methods.values().stream()
                .sorted(Comparator.<Row>comparingLong(row -> -row.weight).thenComparing(row -> row.name))
                .toList();
    }

    /** The heading, so many methods, a line for the rest, and the rows that stand apart. */
    List<String> lines(int rows, int width) {
        List<Row> all = sorted();
        List<Row> shown = new ArrayList<>(all.subList(0, Math.min(rows, all.size())));
        Row more = new Row(Columns.more(all.size() - shown.size()));
        more.weight = all.stream().skip(rows).mapToLong(row -> row.weight).sum();
        List.of(more, outside, forThreads, idle).stream()
                .filter(row -> row.weight > 0)
                .forEach(shown::add);

        String heading = "Own method and hottest line";
        int names = Math.max(
                heading.length(),
                shown.stream().mapToInt(row -> row.title().length()).max().orElse(0));
        int causes = shown.stream()
                .mapToInt(row -> cause(row, Integer.MAX_VALUE).length())
                .reduce(causeHeading().length(), Math::max);
        int room = width - FIGURES - 2;
        int nameWidth = Math.min(names, Math.max(MAX_NAME, room - causes));
        String format = "%6s %9s  %-" + nameWidth + "s  %s";
        List<String> lines = new ArrayList<>();
        lines.add(format.formatted(
                "Share",
                Metrics.isTime(data.metric()) ? "Time" : Units.isInBytes(data.metric()) ? "Size" : "Count",
                heading,
                causeHeading()));
        for (Row row : shown) {
            String name = Layout.shortName(Printable.of(row.title()), nameWidth);
            lines.add(format.formatted(
                            columns.share(row.weight), columns.weight(row.weight), name, cause(row, room - nameWidth))
                    .stripTrailing());
        }
        return lines;
    }

    private String causeHeading() {
        return switch (data.metric()) {
            case CPU, WALL -> "Spent in";
            case ALLOC, LIVE -> "Objects";
            case LOCK -> Holders.areShown(data) ? "Holds" : "Waits for";
            case NATIVEMEM, NATIVELIVE -> "Taken by";
            default -> "Counted in";
        };
    }

    /** The heaviest cause, with its part of the row unless it is nearly all. */
    private String cause(Row row, int width) {
        if (row.causes.isEmpty()) {
            return "";
        }
        Map.Entry<String, Long> first = heaviest(row.causes);
        long percent = Math.round(100.0 * (double) first.getValue() / (double) Math.max(1, row.weight));
        boolean hasAge = Metrics.isLevel(data.metric()) && !data.duration().isZero();
        String end = (percent >= 95 ? "" : " (" + percent + "%)")
                + (hasAge ? ", age " + Units.time(Math.round(row.weighedAge / (double) Math.max(1, row.weight))) : "");
        return Layout.clipped(Printable.of(first.getKey()), width - end.length()) + end;
    }

    private static <K extends Comparable<K>> Map.Entry<K, Long> heaviest(Map<K, Long> weights) {
        return Collections.max(
                weights.entrySet(),
                Map.Entry.<K, Long>comparingByValue()
                        .thenComparing(Map.Entry.<K, Long>comparingByKey().reversed()));
    }
}
