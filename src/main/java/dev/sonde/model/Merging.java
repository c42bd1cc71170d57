package dev.sonde.model;

import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts profiles together. Weights are in the metric's own unit, so the intervals may differ. */
public final class Merging {
    static final String MERGED = "Merged from ";

    private static final int MAX_SENTENCES = 20;

    private Merging() {}

    /** One profile for each metric, in the order in which they first appear. */
    public static List<ProfileData> byMetric(List<ProfileData> profiles) {
        Map<Metric, List<ProfileData>> groups = new LinkedHashMap<>();
        profiles.forEach(data ->
                groups.computeIfAbsent(data.metric(), _ -> new ArrayList<>()).add(data));
        return groups.values().stream().map(Merging::merge).toList();
    }

    /** Throws an {@link IllegalArgumentException} if their metrics differ. */
    public static ProfileData of(ProfileData one, ProfileData other) {
        if (one.metric() != other.metric()) {
            throw new IllegalArgumentException("Cannot merge profiles of different metrics: one is of " + one.metric()
                    + " and the other of " + other.metric() + ". Record both with the same one.");
        }
        return merge(List.of(one, other));
    }

    private static ProfileData merge(List<ProfileData> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        List<Event> events = new ArrayList<>();
        Map<Loss, Long> losses = new EnumMap<>(Loss.class);
        Set<String> warnings = new LinkedHashSet<>();
        Set<String> notes = new LinkedHashSet<>(List.of(MERGED + Units.count(parts.size()) + " profiles."));
        OutOfScopeWork outOfScope = OutOfScopeWork.NONE;
        long interval = Long.MAX_VALUE;
        long total = 0;
        for (ProfileData part : parts) {
            total = sum(total, part.total());
            events.addAll(part.events());
            part.provenance().losses().forEach((loss, weight) -> losses.merge(loss, weight, Merging::sum));
            warnings.addAll(part.provenance().warnings());
            part.provenance().notes().stream()
                    .filter(note -> !note.startsWith(MERGED))
                    .forEach(notes::add);
            outOfScope = outOfScope.orLarger(part.provenance().outOfScope());
            interval = Math.min(interval, part.interval());
        }
        if (!parts.stream().allMatch(ProfileData::isExact)) {
            notes.remove(Provenance.EXACT_COUNT);
        }
        // Collapsed text has no times, and must not stretch the span back to 1970.
        List<ProfileData> timed = parts.stream()
                .filter(part -> !part.start().equals(Instant.EPOCH))
                .toList();
        Instant start =
                timed.stream().map(ProfileData::start).min(Instant::compareTo).orElse(Instant.EPOCH);
        Instant end = timed.stream()
                .map(part -> part.start().plus(part.duration()))
                .max(Instant::compareTo)
                .orElse(start);
        return new ProfileData(
                parts.getFirst().metric(),
                interval,
                start,
                Duration.between(start, end),
                new StackMerger().events(events),
                new Provenance(
                        losses,
                        first(warnings),
                        first(notes),
                        outOfScope,
                        ownCode(parts),
                        parts.stream().map(part -> part.provenance().spans()).reduce(SpanLog.NONE, SpanLog::plus)));
    }

    private static OwnCode ownCode(List<ProfileData> parts) {
        return parts.stream().noneMatch(part -> part.provenance().ownCode().isKnown())
                ? OwnCode.UNKNOWN
                : parts.stream().map(ProfileData::ownCode).reduce(OwnCode.UNKNOWN, OwnCode::and);
    }

    private static long sum(long one, long other) {
        try {
            return Math.addExact(one, other);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("The profiles' total is too large to merge. Merge fewer.", e);
        }
    }

    private static List<String> first(Set<String> sentences) {
        List<String> kept =
                new ArrayList<>(sentences.stream().limit(MAX_SENTENCES).toList());
        if (sentences.size() > MAX_SENTENCES) {
            kept.add("The merged profiles have " + Units.count(sentences.size() - MAX_SENTENCES) + " more such lines.");
        }
        return kept;
    }
}
