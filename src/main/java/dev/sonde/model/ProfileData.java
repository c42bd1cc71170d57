package dev.sonde.model;

import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Trust;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A finished profile, as the engine makes it and the formats write it.
 *
 * @param interval the weight that one sample stands for on average
 */
public record ProfileData(
        Metric metric, long interval, Instant start, Duration duration, List<Event> events, Provenance provenance) {

    public ProfileData {
        events = List.copyOf(events);
    }

    /** What a profile's trust speaks of. It is how other packages get at a profile's data without exporting it. */
    public static ProfileData behind(Trust trust) {
        return ((TrustReport) trust).data();
    }

    /** The sum of all weights. */
    public long total() {
        long total = 0;
        for (Event event : events) {
            total += event.weight();
        }
        return total;
    }

    /** Whether the weights are a count of every allocation, so that chance has no part in them. */
    public boolean isExact() {
        return interval == 1 && provenance.notes().contains(Provenance.EXACT_COUNT);
    }

    public boolean hasExactTotal() {
        return isExact() || (metric == Metric.ALLOC && provenance.notes().contains(Provenance.exactTotal(total())));
    }

    public Trust trust() {
        return new TrustReport(this);
    }

    /** The time from a sample to the profile's end. */
    public Duration age(Sample sample) {
        return Duration.between(sample.time(), start.plus(duration));
    }

    /** The whole text of {@link #trust}, whoever is asking. */
    public String trustText() {
        return new TrustReport(this).text();
    }

    /** The same profile with other samples, and all of its losses. */
    public ProfileData with(List<Event> others) {
        return new ProfileData(metric, interval, start, duration, others, provenance);
    }

    /** The same profile with further warnings. */
    public ProfileData warned(List<String> more) {
        List<String> warnings = new ArrayList<>(provenance.warnings());
        warnings.addAll(more);
        Provenance all = new Provenance(provenance.losses(), warnings, provenance.notes(), provenance.outOfScope());
        return new ProfileData(metric, interval, start, duration, events, all);
    }

    /** The share of the weight whose stack holds a matching frame anywhere. */
    public double share(NamePattern pattern) {
        Predicate<Frame> matches = remembering(pattern);
        Map<Stack, Boolean> known = new HashMap<>();
        return shareOf(event -> holds(event.stack(), matches, known));
    }

    /** The share of the weight whose innermost frame matches. */
    public double selfShare(NamePattern pattern) {
        Predicate<Frame> matches = remembering(pattern);
        return shareOf(event -> matches.test(event.stack().frame()));
    }

    private double shareOf(Predicate<Event> counts) {
        long total = total();
        long part = events.stream().filter(counts).mapToLong(Event::weight).sum();
        return total == 0 ? 0 : (double) part / total;
    }

    private static Predicate<Frame> remembering(NamePattern pattern) {
        Map<String, Boolean> known = new HashMap<>();
        return frame -> known.computeIfAbsent(frame.name(), _ -> pattern.matches(frame));
    }

    private static boolean holds(Stack innermost, Predicate<Frame> matches, Map<Stack, Boolean> known) {
        Deque<Stack> unknown = new ArrayDeque<>();
        Stack stack = innermost;
        for (; stack != null && !known.containsKey(stack); stack = stack.caller()) {
            unknown.push(stack);
        }
        boolean found = stack != null && known.getOrDefault(stack, false);
        for (Stack callee : unknown) {
            found = found || matches.test(callee.frame());
            known.put(callee, found);
        }
        return found;
    }
}
