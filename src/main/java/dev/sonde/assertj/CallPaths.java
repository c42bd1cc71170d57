package dev.sonde.assertj;

import dev.sonde.model.Event;
import dev.sonde.model.NamePattern;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import dev.sonde.sample.CallFrame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** The weight of a profile's call paths, each cut to its innermost few frames. */
final class CallPaths {
    private static final int MAX_PATHS = 5;
    private static final int MAX_FRAMES = 6;
    private static final int MAX_CHARACTERS = 200;
    private static final int NOWHERE = -1;
    private static final String GROWN = "Call paths that grew most:";

    private final Map<List<String>, Long> weights = new HashMap<>();
    private final long total;

    /** @param start where in a stack, innermost first, its path starts */
    private CallPaths(ProfileData data, ToIntFunction<List<CallFrame>> start) {
        total = data.total();
        // Few allocations are counted, and each has a line to be found at.
        Function<CallFrame, String> name = data.isExact() ? CallFrame::toString : CallFrame::name;
        Map<Stack, Long> stacks = new HashMap<>();
        for (Event event : data.events()) {
            stacks.merge(event.stack(), event.weight(), Long::sum);
        }
        stacks.forEach((stack, weight) -> {
            List<CallFrame> frames = stack.frames();
            int from = start.applyAsInt(frames);
            if (from != NOWHERE) {
                List<String> path =
                        frames.stream().skip(from).limit(MAX_FRAMES).map(name).toList();
                weights.merge(path, weight, Long::sum);
            }
        });
    }

    static CallPaths all(ProfileData data) {
        return new CallPaths(data, CallPaths::innermostJava);
    }

    /** The paths by which matching methods were first entered. */
    static CallPaths into(NamePattern pattern, ProfileData data) {
        return new CallPaths(data, outermost(pattern));
    }

    /** The paths that pass through no matching method. */
    static CallPaths outside(NamePattern pattern, ProfileData data) {
        ToIntFunction<List<CallFrame>> match = outermost(pattern);
        return new CallPaths(data, frames -> match.applyAsInt(frames) == NOWHERE ? innermostJava(frames) : NOWHERE);
    }

    private static ToIntFunction<List<CallFrame>> outermost(NamePattern pattern) {
        Map<CallFrame, Boolean> known = new HashMap<>();
        return frames -> {
            int at = frames.size() - 1;
            while (at != NOWHERE && !known.computeIfAbsent(frames.get(at), pattern::matches)) {
                at--;
            }
            return at;
        };
    }

    /** Native and kernel frames would fill a short path before it reached any code of the reader's. */
    private static int innermostJava(List<CallFrame> frames) {
        for (int at = 0; at < frames.size(); at++) {
            if (!frames.get(at).className().isEmpty()) {
                return at;
            }
        }
        return 0;
    }

    List<String> heaviest(String title) {
        return lines(title, this::share, path -> Units.percent(share(path)));
    }

    List<String> sharesGrownSince(CallPaths before) {
        return lines(
                GROWN,
                path -> share(path) - before.share(path),
                path -> Units.percent(share(path)) + ", was " + Units.percent(before.share(path)));
    }

    List<String> weightsGrownSince(CallPaths before, DoubleFunction<String> amount) {
        return lines(
                GROWN,
                path -> weight(path) - before.weight(path),
                path -> amount.apply(weight(path)) + ", was " + amount.apply(before.weight(path)));
    }

    private double weight(List<String> path) {
        return (double) weights.getOrDefault(path, 0L);
    }

    private double share(List<String> path) {
        return weight(path) / (double) total;
    }

    private List<String> lines(
            String title, ToDoubleFunction<List<String>> blame, Function<List<String>, String> figure) {
        List<String> lines = new ArrayList<>(List.of(title));
        weights.keySet().stream()
                .filter(path -> blame.applyAsDouble(path) > 0)
                .sorted(Comparator.comparingDouble(blame).reversed().thenComparing(Object::toString))
                .limit(MAX_PATHS)
                .forEach(path -> {
                    lines.add("  " + figure.apply(path) + "  " + cut(path.getFirst()));
                    path.stream().skip(1).forEach(caller -> lines.add("      from " + cut(caller)));
                });
        return lines;
    }

    private static String cut(String name) {
        return name.length() <= MAX_CHARACTERS ? name : name.substring(0, MAX_CHARACTERS) + "...";
    }
}
