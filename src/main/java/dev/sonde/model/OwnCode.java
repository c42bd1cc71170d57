package dev.sonde.model;

import dev.sonde.sample.CallFrame.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which of a profile's frames are the user's own.
 *
 * @param basis how they were chosen, such as {@code loaded from app.jar}
 * @param names of classes, and of single frames
 */
public record OwnCode(String basis, Set<String> names) {
    /** A guess stands in for it. */
    public static final OwnCode UNKNOWN = new OwnCode("", Set.of());

    private static final String GUESSED = "guessed from the packages";
    private static final int MAX_NAMED_ROOTS = 3;

    public OwnCode {
        names = Set.copyOf(names);
    }

    public boolean isKnown() {
        return !basis.isEmpty();
    }

    public boolean holds(Frame frame) {
        return names.contains(frame.className().isEmpty() ? frame.name() : frame.className())
                || names.contains(frame.name());
    }

    /** Whether it is a method typed into jshell, which has no class. */
    public static boolean isSnippet(Frame frame) {
        Kind kind = frame.kind();
        return frame.className().isEmpty()
                && (kind == Kind.INTERPRETED || kind == Kind.COMPILED || kind == Kind.INLINED);
    }

    /** What matches any of the patterns or packages, which have {@code +} between them. */
    public static OwnCode matching(String patterns, ProfileData data) {
        List<NamePattern> all = parse(patterns);
        Set<String> names = new HashSet<>();
        for (Frame frame : data.framesWithHolders()) {
            boolean isCode = frame.kind() != Kind.TYPE && !Packages.isGenerated(frame.className());
            for (NamePattern pattern : all) {
                if (isCode && pattern.matches(frame)) {
                    names.add(pattern.matchesClassOf(frame) ? frame.className() : frame.name());
                }
            }
        }
        return new OwnCode("app=" + patterns, names);
    }

    /** Throws an {@link IllegalArgumentException} if one is empty. */
    public static List<NamePattern> parse(String patterns) {
        List<NamePattern> all = new ArrayList<>();
        for (String pattern : patterns.split("\\+", -1)) {
            all.add(new NamePattern(pattern));
            all.add(new NamePattern(pattern.strip() + ".*"));
        }
        return all;
    }

    /** The makers whose code is, in some stack, the first that is neither the JDK's nor a known library's. */
    static OwnCode guess(ProfileData data) {
        Map<String, String> rootOfClass = new HashMap<>();
        Set<String> names = new HashSet<>();
        for (Frame frame : data.frames()) {
            String type = frame.className();
            if (isSnippet(frame)) {
                names.add(frame.name());
            } else if (!type.isEmpty()
                    && !frame.isInJdk()
                    && !Packages.isLibrary(type)
                    && !Packages.isGenerated(type)) {
                rootOfClass.put(type, Packages.root(type));
            }
        }
        Set<String> roots = outermostRoots(data, rootOfClass);
        for (Map.Entry<String, String> type : rootOfClass.entrySet()) {
            if (roots.contains(type.getValue())) {
                names.add(type.getKey());
            }
        }
        List<String> named = new ArrayList<>();
        for (String root : roots) {
            if (named.size() <= MAX_NAMED_ROOTS) {
                named.add(named.size() == MAX_NAMED_ROOTS ? "..." : root.isEmpty() ? "the unnamed one" : root);
            }
        }
        return new OwnCode(GUESSED + (named.isEmpty() ? "" : ": " + String.join(", ", named)), names);
    }

    private static Set<String> outermostRoots(ProfileData data, Map<String, String> rootOfClass) {
        Set<String> roots = new TreeSet<>();
        IdentityHashMap<Stack, Boolean> isUnderOne = new IdentityHashMap<>();
        for (Stack stack : data.stacks()) {
            boolean isUnder = stack.caller() != null && isUnderOne.containsKey(stack.caller());
            String root = isUnder ? null : rootOfClass.get(stack.frame().className());
            if (root != null) {
                roots.add(root);
            }
            if (isUnder || root != null) {
                isUnderOne.put(stack, true);
            }
        }
        return roots;
    }

    /** That of two profiles together, each with its guess if it has no better. */
    OwnCode and(OwnCode other) {
        Set<String> both = new HashSet<>(names);
        both.addAll(other.names);
        return new OwnCode(basis.isEmpty() || basis.startsWith(GUESSED) ? other.basis : basis, both);
    }

    /** The form in which every format saves it: the basis, then the names. {@link #UNKNOWN} gives nothing. */
    public List<String> saved() {
        List<String> lines = new ArrayList<>(isKnown() ? List.of(basis) : List.of());
        lines.addAll(new TreeSet<>(names));
        return lines;
    }

    /** A guess is not kept, since a later Sonde may guess better. */
    public static OwnCode read(List<String> saved) {
        return saved.isEmpty() || saved.getFirst().startsWith(GUESSED)
                ? UNKNOWN
                : new OwnCode(saved.getFirst(), new HashSet<>(saved.subList(1, saved.size())));
    }
}
