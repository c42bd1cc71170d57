package dev.sonde.agent;

import dev.sonde.config.Quantities;
import dev.sonde.model.Event;
import dev.sonde.model.Filters;
import dev.sonde.model.Holders;
import dev.sonde.model.NamePattern;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanFilters;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Which samples and frames to keep, as the command's flags and the agent's options say. Any may be given several times. */
public final class Selection {
    public static final String INCLUDE = "include";
    public static final String EXCLUDE = "exclude";
    public static final String HIDE = "hide";
    public static final String LABEL = "label";
    public static final String THREAD = "thread";
    public static final String STATE = "state";
    public static final String FROM = "from";
    public static final String TO = "to";
    public static final String SLOWEST = "slowest";
    public static final String SLOWER_THAN = "slower-than";
    public static final String HOLDERS = "holders";

    private static final int MAX_NAMED = 8;

    private final Map<String, List<String>> options;

    /** @throws IllegalArgumentException if a value is not possible */
    Selection(Map<String, List<String>> options) {
        this.options = options;
        for (String name : List.of(INCLUDE, EXCLUDE, HIDE, THREAD)) {
            all(name).forEach(NamePattern::new);
        }
        all(SLOWEST).forEach(Selection::fraction);
        all(SLOWER_THAN).forEach(Selection::duration);
        all(STATE).forEach(Selection::state);
        for (String name : List.of(FROM, TO)) {
            all(name).forEach(value -> moment(name, value, Instant.EPOCH, Instant.EPOCH));
        }
    }

    private List<String> all(String name) {
        return options.getOrDefault(name, List.of());
    }

    ProfileData of(ProfileData whole) {
        ProfileData data = during(whole);
        for (String value : all(SLOWEST)) {
            data = SpanFilters.slowest(data, fraction(value));
        }
        for (String value : all(SLOWER_THAN)) {
            data = SpanFilters.slowerThan(data, duration(value));
        }
        data = all(HOLDERS).isEmpty() || data.metric() != Metric.LOCK ? data : Holders.of(data);
        data = kept(data, THREAD, Selection::onThread, event -> List.of(event.threadName()));
        data = kept(
                data,
                STATE,
                name -> event -> event.state() == state(name),
                event -> List.of(event.state().name()));
        data = kept(data, LABEL, Selection::labelled, Selection::labels);
        data = all(INCLUDE).isEmpty() ? data : Filters.focus(data, all(INCLUDE));
        data = all(EXCLUDE).isEmpty() ? data : Filters.exclude(data, all(EXCLUDE));
        return all(HIDE).isEmpty() ? data : Filters.hide(data, all(HIDE));
    }

    /** Such as {@code 0.01} or {@code 1%}. */
    private static double fraction(String text) {
        String number = text.strip().replaceFirst("%$", "");
        if (!number.matches("\\d*\\.?\\d+")) {
            throw new IllegalArgumentException("For slowest, '" + text + "' is no fraction. Write 1% or 0.01.");
        }
        double fraction = Double.parseDouble(number) / (text.strip().endsWith("%") ? 100 : 1);
        SpanFilters.checkFraction(fraction);
        return fraction;
    }

    private static Duration duration(String text) {
        Duration duration = Quantities.time("option " + SLOWER_THAN, text.strip());
        if (duration.isNegative()) {
            throw new IllegalArgumentException(
                    "For " + SLOWER_THAN + ", give a time of zero or more, not '" + text + "'.");
        }
        return duration;
    }

    /** The samples that fit any value of an option. Labels of different keys must all fit. */
    private ProfileData kept(
            ProfileData data,
            String name,
            Function<String, Predicate<Event>> test,
            Function<Event, Collection<String>> present) {
        if (all(name).isEmpty() || data.events().isEmpty()) {
            return data;
        }
        Predicate<Event> fits = all(name).stream()
                .collect(Collectors.toMap(
                        value -> name.equals(LABEL) ? value.split("=", 2)[0] : "", test, Predicate::or))
                .values()
                .stream()
                .reduce(_ -> true, Predicate::and);
        ProfileData kept = data.with(data.events().stream().filter(fits).toList());
        if (!kept.events().isEmpty()) {
            return kept;
        }
        List<String> others = data.events().stream()
                .flatMap(event -> present.apply(event).stream())
                .filter(value -> !value.isEmpty())
                .distinct()
                .limit(MAX_NAMED)
                .toList();
        return kept.warned(List.of("No sample has the " + name + " \"" + String.join("\" or \"", all(name)) + "\". "
                + (others.isEmpty()
                        ? "The profile has none."
                        : "It has, among others: " + String.join(", ", others) + '.')));
    }

    private static Predicate<Event> onThread(String pattern) {
        NamePattern names = new NamePattern(pattern);
        return event -> names.matchesWhole(event.threadName());
    }

    private static Predicate<Event> labelled(String text) {
        String[] label = text.split("=", 2);
        return event -> label.length == 1
                ? event.labels().containsKey(text)
                : label[1].equals(event.labels().get(label[0]));
    }

    private static List<String> labels(Event event) {
        return event.labels().entrySet().stream()
                .map(label -> label.getKey() + '=' + label.getValue())
                .toList();
    }

    private static Thread.State state(String name) {
        try {
            return Thread.State.valueOf(name.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Unknown state '" + name + "'. Choose from: runnable, blocked, waiting, timed_waiting.", e);
        }
    }

    private ProfileData during(ProfileData data) {
        if (all(FROM).isEmpty() && all(TO).isEmpty()) {
            return data;
        }
        if (data.duration().isZero()) {
            return data.with(List.of()).warned(List.of("The profile has no times, so from and to select nothing."));
        }
        Instant end = data.start().plus(data.duration());
        Instant from = bound(FROM, data.start(), data);
        Instant to = bound(TO, end, data);
        List<Event> events = data.events().stream()
                .filter(event -> !event.time().isBefore(from) && !event.time().isAfter(to))
                .toList();
        List<String> warnings = new ArrayList<>();
        if (events.isEmpty()) {
            warnings.add(
                    "No sample lies between from and to. The profile runs from " + data.start() + " to " + end + '.');
        } else if (data.events().stream().anyMatch(event -> event.count() > 1)) {
            warnings.add("Some samples were merged and have the time of their first, so the range is not exact.");
        }
        Duration length = to.isAfter(from) ? Duration.between(from, to) : Duration.ZERO;
        return new ProfileData(data.metric(), data.interval(), from, length, events, data.provenance())
                .warned(warnings);
    }

    private Instant bound(String name, Instant otherwise, ProfileData data) {
        Instant end = data.start().plus(data.duration());
        Instant given = all(name).isEmpty() ? otherwise : moment(name, all(name).getLast(), data.start(), end);
        return given.isBefore(data.start()) ? data.start() : given.isAfter(end) ? end : given;
    }

    /** A time since the start, a negative one before the end, or a date. */
    private static Instant moment(String name, String value, Instant start, Instant end) {
        if (!value.contains(":")) {
            Duration offset =
                    value.strip().equals("0") ? Duration.ZERO : Quantities.time("option " + name, value.strip());
            return (offset.isNegative() ? end : start).plus(offset);
        }
        try {
            return OffsetDateTime.parse(value.strip()).toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "For " + name + ", '" + value + "' is no date with a zone. Write 2026-01-02T03:04:05Z; or 5s for a"
                            + " time since the start, or -5s before the end.",
                    e);
        }
    }
}
