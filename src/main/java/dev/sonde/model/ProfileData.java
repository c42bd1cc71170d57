package dev.sonde.model;

import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Trust;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** All the details of {@link #trust}. */
    public String trustText() {
        return trust().details();
    }

    /** The short first line of {@link #trust}, and then its problems but for the warnings. */
    public List<String> trustInBrief() {
        return new TrustReport(this).brief();
    }

    /** The same profile with other samples, and all of its losses. */
    public ProfileData with(List<Event> others) {
        return new ProfileData(metric, interval, start, duration, others, provenance);
    }

    /** The same profile with further warnings. */
    public ProfileData warned(List<String> more) {
        List<String> warnings = new ArrayList<>(provenance.warnings());
        warnings.addAll(more);
        return with(provenance.withWarnings(warnings));
    }

    public ProfileData with(Provenance other) {
        return new ProfileData(metric, interval, start, duration, events, other);
    }

    /** The user's own code as it was recorded, or else a guess. */
    public OwnCode ownCode() {
        return provenance.ownCode().isKnown() ? provenance.ownCode() : OwnCode.guess(this);
    }

    /** The same profile, in which the user's own code is what the setting {@code app} says. */
    public ProfileData withApp(String patterns) {
        OwnCode own = OwnCode.matching(patterns, this);
        ProfileData chosen = with(provenance.with(own));
        return own.names().isEmpty() && !events.isEmpty()
                ? chosen.warned(List.of(NearestNames.noMatch(patterns, this)))
                : chosen;
    }

    /** Each distinct stack of the samples and of their callers, after its own caller. */
    public List<Stack> stacks() {
        List<Stack> all = new ArrayList<>();
        Set<Stack> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Event event : events) {
            int known = all.size();
            for (Stack stack = event.stack(); stack != null && seen.add(stack); stack = stack.caller()) {
                all.add(stack);
            }
            if (all.size() > known + 1) {
                Collections.reverse(all.subList(known, all.size()));
            }
        }
        return all;
    }

    /** The distinct frames of the samples. */
    public Set<Frame> frames() {
        Set<Frame> frames = new HashSet<>();
        for (Stack stack : stacks()) {
            frames.add(stack.frame());
        }
        return frames;
    }

    /** The same, and those of the threads that held the locks. */
    public Set<Frame> framesWithHolders() {
        Set<Frame> frames = frames();
        if (metric == Metric.LOCK) {
            frames.addAll(Holders.of(this).frames());
        }
        return frames;
    }

    /** The share of the weight whose stack holds a matching frame anywhere. */
    public double share(NamePattern pattern) {
        return shareOf(holding(pattern.remembering()));
    }

    /** Tells the samples whose stack holds a matching frame anywhere. */
    static Predicate<Event> holding(Predicate<Frame> matches) {
        Map<Stack, Boolean> known = new HashMap<>();
        return event -> holds(event.stack(), matches, known);
    }

    /** The share of the weight whose innermost frame matches. */
    public double selfShare(NamePattern pattern) {
        Predicate<Frame> matches = pattern.remembering();
        return shareOf(event -> matches.test(event.stack().frame()));
    }

    private double shareOf(Predicate<Event> counts) {
        long total = total();
        long part = events.stream().filter(counts).mapToLong(Event::weight).sum();
        return total == 0 ? 0 : (double) part / total;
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
