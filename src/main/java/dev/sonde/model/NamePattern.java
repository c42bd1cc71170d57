package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Picks frames by whole parts of their names, from the right. {@code *} matches anything. */
public final class NamePattern {
    /** The literal pieces between the stars. The first begins with a dot, which holds it to a whole part. */
    private final String[] pieces;

    public NamePattern(String pattern) {
        if (Objects.requireNonNull(pattern, "pattern").isBlank()) {
            throw new IllegalArgumentException("The pattern is empty. Name a method or a class, as in Parser.parse.");
        }
        pieces = dotted(pattern.strip()).split("\\*", -1);
    }

    public boolean matches(CallFrame frame) {
        if (endsWithPattern(frame.name())) {
            return true;
        }
        if (frame.className().isEmpty()) {
            return false;
        }
        return matchesClassOf(frame) || (frame.name().indexOf('$') >= 0 && endsWithPattern(SourceNames.of(frame)));
    }

    /** Whether it matches all of a text that is no frame's name. */
    public boolean matchesWhole(String text) {
        String whole = dotted(text);
        return whole.startsWith(pieces[0]) && (pieces.length > 1 ? endsWithPattern(text) : whole.equals(pieces[0]));
    }

    boolean matchesClassOf(CallFrame frame) {
        String type = frame.className();
        return !type.isEmpty()
                && (endsWithPattern(type)
                        || (type.endsWith("$") && endsWithPattern(type.substring(0, type.length() - 1))));
    }

    /** The same test, made once for each name. For one thread. */
    public Predicate<Frame> remembering() {
        Map<String, Boolean> known = new HashMap<>();
        return frame -> known.computeIfAbsent(frame.name(), _ -> matches(frame));
    }

    /** False if the class's name alone rules out all of its methods. */
    public boolean mayMatchIn(String className) {
        String first = pieces[0];
        if (first.lastIndexOf('.') == 0 || first.startsWith(".lambda.")) {
            return true;
        }
        String text =
                dotted(className.endsWith("$") ? className.substring(0, className.length() - 1) : className) + '.';
        for (int dot = 0; dot < text.length() - 1; dot = text.indexOf('.', dot + 1)) {
            if (text.regionMatches(dot, first, 0, Math.min(first.length(), text.length() - dot))) {
                return true;
            }
        }
        return false;
    }

    private boolean endsWithPattern(String name) {
        String text = dotted(name);
        String last = pieces[pieces.length - 1];
        int from = 0;
        for (int i = 0; i < pieces.length - 1; i++) {
            int found = text.indexOf(pieces[i], from);
            if (found < 0) {
                return false;
            }
            from = found + pieces[i].length();
        }
        return text.endsWith(last) && text.length() - last.length() >= from;
    }

    private static String dotted(String name) {
        return '.' + name.replace('$', '.').replace('/', '.').replace("::", ".");
    }
}
