package dev.sonde.model;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Narrows a profile by patterns. One that matches nothing leaves a warning, which offers the nearest names. */
public final class Filters {
    private static final Frame HIDDEN = Frame.marker("hidden");

    private Filters() {}

    /** The samples whose stack holds a match of any of the patterns. */
    public static ProfileData focus(ProfileData data, List<String> patterns) {
        return kept(data, patterns, ProfileData.holding(any(patterns)));
    }

    /** The samples whose stack holds no match. */
    public static ProfileData exclude(ProfileData data, List<String> patterns) {
        return kept(data, patterns, ProfileData.holding(any(patterns)).negate());
    }

    private static ProfileData kept(ProfileData data, List<String> patterns, Predicate<Event> keep) {
        return data.with(data.events().stream().filter(keep).toList()).warned(unmatched(data, patterns));
    }

    /** All samples, without the matching frames. A stack that has no others becomes {@code [hidden]}. */
    public static ProfileData hide(ProfileData data, List<String> patterns) {
        Predicate<Frame> matches = any(patterns);
        StackTable table = new StackTable(Integer.MAX_VALUE);
        IdentityHashMap<Stack, Stack> shown = new IdentityHashMap<>();
        for (Stack stack : data.stacks()) {
            Stack caller = shown.get(stack.caller());
            Stack left = matches.test(stack.frame()) ? caller : table.call(caller, stack.frame());
            if (left != null) {
                shown.put(stack, left);
            }
        }
        Stack nothing = table.call(null, HIDDEN);
        List<Event> events = new ArrayList<>(data.events().size());
        for (Event event : data.events()) {
            events.add(event.in(shown.getOrDefault(event.stack(), nothing)));
        }
        return data.with(events).warned(unmatched(data, patterns));
    }

    private static Predicate<Frame> any(List<String> patterns) {
        return patterns.stream()
                .map(text -> new NamePattern(text).remembering())
                .reduce(_ -> false, Predicate::or);
    }

    /** A sentence for each of the patterns that matches no frame. */
    public static List<String> unmatched(ProfileData data, List<String> patterns) {
        Set<Frame> frames = data.frames();
        return patterns.stream()
                .filter(text -> !frames.isEmpty() && frames.stream().noneMatch(new NamePattern(text)::matches))
                .map(text -> NearestNames.noMatch(text, data))
                .toList();
    }
}
