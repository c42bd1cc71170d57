package dev.sonde.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a profile keeps of its spans, whether or not they were sampled.
 *
 * @param durations of the closed ones, by name
 * @param singles the slowest closed ones of each name, and those that are still open
 */
public record SpanLog(Map<String, Durations> durations, List<TimedSpan> singles) {
    public static final SpanLog NONE = new SpanLog(Map.of(), List.of());

    /** Of each name, of closed ones and again of open ones. */
    public static final int MAX_SINGLES = 100;

    public SpanLog {
        durations = Map.copyOf(durations);
        singles = List.copyOf(singles);
    }

    public boolean isEmpty() {
        return durations.isEmpty() && singles.isEmpty();
    }

    /** A name's closed or open singles, the slowest first. */
    public List<TimedSpan> singles(String name, boolean open) {
        return singles.stream()
                .filter(span -> span.isOpen() == open && span.name().equals(name))
                .sorted(TimedSpan.SLOWEST_FIRST)
                .toList();
    }

    /** How many of a name's closed spans make its slowest fraction: at least one. */
    public long countOfSlowest(String name, double fraction) {
        Durations all = durations.get(name);
        return all == null ? 0 : Math.max(1, Math.round((double) all.count() * fraction));
    }

    /** The duration that just so many of a name's closed spans exceed. It is exact if they are all kept singly. */
    public long exceededBy(String name, long spans) {
        Durations all = durations.get(name);
        List<TimedSpan> slowest = singles(name, false);
        if (spans > 0 && spans <= slowest.size()) {
            return slowest.get((int) spans - 1).duration() - 1;
        }
        return all == null ? 0 : all.exceededBy((double) spans);
    }

    public SpanLog plus(SpanLog other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        Map<String, Durations> sum = new HashMap<>(durations);
        other.durations.forEach((name, more) -> sum.merge(name, more, Durations::plus));
        List<TimedSpan> all = new ArrayList<>(singles);
        all.addAll(other.singles);
        all.sort(TimedSpan.SLOWEST_FIRST);
        Map<List<Object>, Integer> seen = new HashMap<>();
        all.removeIf(span -> seen.merge(List.of(span.name(), span.isOpen()), 1, Integer::sum) > MAX_SINGLES);
        return new SpanLog(sum, all);
    }
}
