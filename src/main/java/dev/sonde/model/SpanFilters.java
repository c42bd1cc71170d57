package dev.sonde.model;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Narrows a profile to the samples inside some of its spans. */
public final class SpanFilters {
    public static final String NO_SPANS =
            "The profile has no spans. Fix: open them with Sonde.span, or give the agent spans=PATTERN.";

    private SpanFilters() {}

    public static ProfileData slowerThan(ProfileData data, Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("A duration is zero or more, not " + duration + '.');
        }
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        ProfileData kept = inside(data, span -> span.duration() > nanos);
        long longest = data.provenance().spans().singles().stream()
                .mapToLong(TimedSpan::duration)
                .max()
                .orElse(Long.MAX_VALUE);
        return longest > nanos
                ? kept
                : kept.warned(List.of(
                        "No span took over " + Units.time(nanos) + ". The longest took " + Units.time(longest) + '.'));
    }

    public static ProfileData slowest(ProfileData data, double fraction) {
        checkFraction(fraction);
        SpanLog log = data.provenance().spans();
        Map<String, Long> bounds = new HashMap<>();
        return inside(
                data,
                span -> span.duration()
                        > bounds.computeIfAbsent(
                                span.name(), name -> log.exceededBy(name, log.countOfSlowest(name, fraction))));
    }

    public static void checkFraction(double fraction) {
        if (!(fraction > 0 && fraction <= 1)) {
            throw new IllegalArgumentException(
                    "A fraction is above 0 and up to 1, not " + fraction + ". For the slowest 1%, write 0.01.");
        }
    }

    /** The samples that are in at least one such span. */
    public static ProfileData inside(ProfileData data, Predicate<TimedSpan> wanted) {
        ProfileData kept = data.with(data.events().stream()
                .filter(event -> event.origin().timedSpans().stream().anyMatch(wanted))
                .toList());
        return data.provenance().spans().isEmpty() ? kept.warned(List.of(NO_SPANS)) : kept;
    }
}
