package dev.sonde.codec.pprof;

import dev.sonde.model.Event;
import dev.sonde.model.Metrics;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** One metric of a file: where its values stand in a sample, and the samples that have been found for it. */
final class Column {
    /** More samples stay as they lie in memory, since all later work on them would otherwise miss the cache. */
    private static final int MAX_SORTED = 500_000;

    private static final long USUAL_NANOS = 10_000_000;
    private static final long USUAL_BYTES = 512 << 10;
    private static final int TYPES_NAMED = 8;

    private record Type(String name, String unit) {
        static Type of(Contents file, long[] fields) {
            return new Type(
                    file.string(fields[Schema.TYPE_NAME]).toLowerCase(Locale.ROOT),
                    file.string(fields[Schema.TYPE_UNIT]).toLowerCase(Locale.ROOT));
        }

        boolean counts() {
            return unit.equals(SampleTypes.COUNT) || unit.equals("samples");
        }
    }

    private final Metric metric;
    private final int weightAt;
    private final int countAt;
    private final long scale;
    private final long statedInterval;
    private final List<Event> events = new ArrayList<>();
    private long total;
    private long counted;
    private long negative;

    /** The two places are the same if the file has only counts, and {@code countAt} is -1 if it has none. */
    private Column(Contents file, Metric metric, List<Type> types, int weightAt, int countAt) {
        this.metric = metric;
        this.weightAt = weightAt;
        this.countAt = countAt;
        long unit = SampleTypes.scale(metric, Type.of(file, file.periodType).unit());
        statedInterval = unit == 0 || file.period > Long.MAX_VALUE / unit ? 0 : file.period * unit;
        scale = weightAt == countAt
                ? interval()
                : SampleTypes.scale(metric, types.get(weightAt).unit());
    }

    /** The file's default comes first, and the others in the file's order. */
    static List<Column> of(Contents file) throws IOException {
        List<Type> types = file.types.stream().map(type -> Type.of(file, type)).toList();
        List<Column> columns = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            for (int i = 0; i < types.size(); i++) {
                Type type = types.get(i);
                if (SampleTypes.weights(metric).contains(type.name()) && SampleTypes.scale(metric, type.unit()) > 0) {
                    columns.add(new Column(file, metric, types, i, countAt(types, SampleTypes.counts(metric))));
                    break;
                }
            }
        }
        if (columns.isEmpty()) {
            columns.add(ofCounts(file, types));
        }
        String chosen = file.string(file.defaultType);
        columns.sort(Comparator.comparingInt(
                column -> types.get(column.weightAt).name().equals(chosen) ? -1 : column.weightAt));
        return columns;
    }

    private static Column ofCounts(Contents file, List<Type> types) throws IOException {
        boolean wall = SampleTypes.weights(Metric.WALL)
                .contains(Type.of(file, file.periodType).name());
        int samples = countAt(types, SampleTypes.counts(Metric.CPU));
        for (Metric metric : List.of(Metric.CPU, Metric.WALL)) {
            int at = countAt(types, SampleTypes.weights(metric));
            at = at < 0 && wall == (metric == Metric.WALL) ? samples : at;
            if (at >= 0) {
                return new Column(file, metric, types, at, at);
            }
        }
        if (file.fault() != null || types.isEmpty()) {
            throw new IOException(file.fault() != null ? file.fault() : "it is a pprof profile without sample types");
        }
        String names = types.stream()
                .limit(TYPES_NAMED)
                .map(type -> type.name() + '/' + type.unit())
                .collect(Collectors.joining(", "));
        throw new IOException("it is a pprof profile of " + names
                + ", and Sonde reads those of CPU time, wall time, memory, lock waits and perf's common events");
    }

    private static int countAt(List<Type> types, List<String> names) {
        for (String name : names) {
            for (int i = 0; i < types.size(); i++) {
                if (types.get(i).name().equals(name) && types.get(i).counts()) {
                    return i;
                }
            }
        }
        return -1;
    }

    private long interval() {
        return statedInterval > 0
                ? statedInterval
                : Metrics.isTime(metric) ? USUAL_NANOS : Units.isInBytes(metric) ? USUAL_BYTES : 1;
    }

    /** @param sondes whether Sonde wrote the file, in which no two metrics share a count */
    void add(long[] values, Stack stack, LabelReader labels, boolean sondes) throws IOException {
        long value = values[weightAt];
        long stated = countAt < 0 ? 0 : values[countAt];
        if (value < 0) {
            negative++;
        } else if (value > 0 || (sondes && stated > 0)) {
            try {
                long weight = Math.multiplyExact(value, scale);
                long count = stated > 0 ? stated : Math.max(1, weight / interval());
                long sum = Math.addExact(total, weight);
                counted = Math.addExact(counted, count);
                total = sum;
                events.add(new Event(stack, weight, count, labels.time(), labels.origin(), labels.flaw()));
            } catch (ArithmeticException e) {
                throw new IOException("a value makes the total too large", e);
            }
        }
    }

    boolean isEmpty() {
        return events.isEmpty();
    }

    ProfileData dataset(Contents file, boolean sondes) {
        List<String> warnings = new ArrayList<>();
        if (negative > 0) {
            warnings.add("Negative values, as in a difference of profiles, are left out: " + Units.count(negative)
                    + " of them. Fix: give diff the two profiles themselves.");
        }
        List<String> notes = new ArrayList<>();
        if (!sondes) {
            notes.add("Read from another program's pprof, which tells nothing of bias or losses."
                    + (statedInterval > 0
                            ? ""
                            : " Its interval is taken as " + Units.weight(metric, interval()) + '.'));
        }
        return new ProfileData(
                metric,
                interval(),
                Instant.ofEpochSecond(0, file.time),
                Duration.ofNanos(file.duration),
                events.size() <= MAX_SORTED ? TimeOrder.sorted(events) : events,
                new Provenance(Map.of(), warnings, notes));
    }
}
