package dev.sonde.catalog;

import dev.sonde.model.Frame;
import dev.sonde.model.NamePattern;
import dev.sonde.sample.CallFrame.Kind;
import java.lang.foreign.Linker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Tells a method that was never sampled from a pattern that no frame could ever match. */
public final class MethodSearch {
    private static final int MAX_NAMED = 6;

    private final String text;
    private final NamePattern pattern;
    private final String classPart;
    private final String lastPart;
    private final Loaders loaders = new Loaders();

    /** Classes that are named as in the pattern, but have no such method. */
    private final List<ClassOutline> namesakes = new ArrayList<>();

    private Optional<String> abstractMatch = Optional.empty();

    private MethodSearch(String text) {
        this.text = text.strip().replace("::", ".");
        pattern = new NamePattern(text);
        int dot = this.text.lastIndexOf('.');
        classPart = this.text.substring(0, Math.max(0, dot));
        lastPart = this.text.substring(dot + 1);
    }

    /**
     * Why the pattern can match no frame, and the fix; empty if it can match one.
     *
     * @param sampled frames that are known to exist
     */
    public static Optional<String> problem(String pattern, Collection<Frame> sampled) {
        if (sampled.stream().anyMatch(new NamePattern(pattern)::matches)) {
            return Optional.empty();
        }
        MethodSearch search = new MethodSearch(pattern);
        return search.finds(sampled) ? Optional.empty() : Optional.of(search.explanation());
    }

    private boolean finds(Collection<Frame> sampled) {
        return (text.startsWith("[") && SyntheticFrames.all().anyMatch(pattern::matches))
                || foundByName(sampled)
                || foundInMemory(sampled)
                || loaders.foundBy(new ClassFiles(pattern::mayMatchIn, this::declaresMatch))
                || isInCLibrary();
    }

    /** Tries the sampled classes, and the pattern itself as a full name. */
    private boolean foundByName(Collection<Frame> sampled) {
        Set<String> names = new LinkedHashSet<>(classesOf(sampled));
        names.removeIf(name -> !pattern.mayMatchIn(name));
        for (String full : List.of(classPart, text)) {
            StringBuilder name = new StringBuilder(full);
            names.add(full);
            for (int dot = full.lastIndexOf('.'); dot > 0; dot = full.lastIndexOf('.', dot - 1)) {
                name.setCharAt(dot, '$');
                names.add(name.toString());
            }
        }
        return names.stream()
                .filter(name -> !name.isEmpty())
                .anyMatch(name ->
                        loaders.outline(name).filter(this::declaresMatch).isPresent());
    }

    /** Classes in memory cannot be listed, but those that could have run are mentioned by others. */
    private boolean foundInMemory(Collection<Frame> sampled) {
        Deque<String> open = new ArrayDeque<>(loaders.callers());
        open.addAll(classesOf(sampled));
        Set<String> seen = new HashSet<>();
        while (!open.isEmpty()) {
            String name = open.pop();
            if (seen.add(name) && loaders.isInMemory(name)) {
                Optional<ClassOutline> outline = loaders.outline(name);
                if (outline.filter(this::declaresMatch).isPresent()) {
                    return true;
                }
                outline.ifPresent(found -> open.addAll(found.mentioned()));
            }
        }
        return false;
    }

    private boolean isInCLibrary() {
        try {
            return Linker.nativeLinker().defaultLookup().find(text).isPresent();
        } catch (UnsupportedOperationException _) {
            return false;
        }
    }

    private static List<String> classesOf(Collection<Frame> frames) {
        return frames.stream()
                .map(Frame::className)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    private boolean declaresMatch(ClassOutline type) {
        if (firstMatch(type.name(), type.methods()).isPresent()) {
            return true;
        }
        if (abstractMatch.isEmpty()) {
            abstractMatch = firstMatch(type.name(), type.abstractMethods()).map(method -> type.name() + '.' + method);
        }
        if (!classPart.isBlank()
                && namesakes.size() < MAX_NAMED
                && new NamePattern(classPart).matches(Frame.function(type.name(), Kind.STUB))) {
            namesakes.add(type);
        }
        return false;
    }

    private Optional<String> firstMatch(String className, List<String> methods) {
        return methods.stream()
                .filter(method -> pattern.matches(Frame.method(className, method, "", Frame.NO_LINE, Kind.COMPILED)))
                .findFirst();
    }

    private String explanation() {
        if (abstractMatch.isPresent()) {
            return abstractMatch.get() + " is abstract, and a frame bears the name of the class whose code runs."
                    + " Fix: name a class that implements it, or the method alone.";
        }
        for (ClassOutline type : namesakes) {
            Optional<String> inherited = inheritedBy(type);
            if (inherited.isPresent()) {
                return type.name() + " only inherits that method, and a frame bears the name of the class that"
                        + " declares it. Fix: write " + inherited.get() + '.';
            }
        }
        if (!namesakes.isEmpty()) {
            ClassOutline type = namesakes.getFirst();
            return type.name() + " has no such method. Fix: correct the name. The nearest are: " + nearest(type) + '.';
        }
        return "It matches no frame of the profile, and no method on the class path, on the module path or in the JDK."
                + " Fix: correct the name, as in Parser.parse. For code that is not there to be found, as in another"
                + " program's profile or a native library, assert on profile.share(pattern).";
    }

    private Optional<String> inheritedBy(ClassOutline type) {
        Deque<String> open = new ArrayDeque<>(type.parents());
        Set<String> seen = new HashSet<>();
        while (!open.isEmpty()) {
            String name = open.pop();
            Optional<ClassOutline> parent = seen.add(name) ? loaders.outline(name) : Optional.empty();
            if (parent.isPresent()) {
                Optional<String> method = firstMatch(type.name(), parent.get().methods());
                if (method.isPresent() && !method.get().startsWith("<")) {
                    return Optional.of(name + '.' + method.get());
                }
                open.addAll(parent.get().parents());
            }
        }
        return Optional.empty();
    }

    private String nearest(ClassOutline type) {
        return String.join(
                ", ",
                type.methods().stream()
                        .filter(method -> !method.startsWith("lambda$"))
                        .distinct()
                        .sorted(Comparator.comparingInt(this::commonStart).reversed())
                        .limit(MAX_NAMED)
                        .toList());
    }

    private int commonStart(String method) {
        int at = Arrays.mismatch(
                method.toLowerCase(Locale.ROOT).toCharArray(),
                lastPart.toLowerCase(Locale.ROOT).toCharArray());
        return at < 0 ? method.length() : at;
    }
}
