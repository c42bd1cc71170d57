package dev.sonde.report;

import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.OwnCode;
import dev.sonde.model.Packages;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SourceNames;
import dev.sonde.model.Stack;
import dev.sonde.model.Wait;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Charges samples to the user's own code. */
final class Charges {
    /**
     * @param site the innermost frame of the user's own code, if there is one
     * @param method the method of the source code that holds the site
     * @param cause what the time or the bytes went to there
     * @param waitedFor null unless it is wall time in which the thread waited
     */
    record Charge(
            @Nullable Frame site,
            String method,
            String cause,
            @Nullable Wait waitedFor) {}

    /** @param state null where the profile has none */
    private record Place(Stack stack, Thread.@Nullable State state) {}

    private static final String ITSELF = "itself";
    private static final String NUMBERED = ".$anonfun$";

    /** These only pass a call on. */
    private static final List<String> GLUE = List.of(
            "java.lang.invoke.",
            "java.lang.reflect.",
            "jdk.internal.reflect.",
            "scala.runtime.java8.",
            "dev.sonde.Sonde");

    private final Metric metric;
    private final OwnCode own;
    private final Map<Place, Charge> known = new HashMap<>();
    private final Map<Frame, Optional<Wait>> waits = new HashMap<>();
    private final Map<Frame, String> sourceNames = new HashMap<>();

    Charges(ProfileData data) {
        metric = data.metric();
        own = data.ownCode();
    }

    OwnCode own() {
        return own;
    }

    Charge of(Event event) {
        return of(event.stack(), event.threadId() == 0 && event.threadName().isEmpty() ? null : event.state());
    }

    Charge of(Stack stack, Thread.@Nullable State state) {
        return known.computeIfAbsent(new Place(stack, state), this::charge);
    }

    private String sourceName(Frame frame) {
        return sourceNames.computeIfAbsent(frame, SourceNames::of);
    }

    private Charge charge(Place place) {
        Stack stack = place.stack;
        List<Frame> called = new ArrayList<>();
        Stack at = stack;
        for (; at != null && !own.holds(at.frame()); at = at.caller()) {
            called.add(at.frame());
        }
        Frame site = at == null ? null : at.frame();
        String method = at == null ? "" : methodOf(at);
        Frame callee = site == null ? library(called) : entered(called);
        String through = callee == null
                ? ""
                : site == null && !callee.isInJdk() ? Packages.root(callee.className()) : simple(callee);
        if (stack.frame().equals(Frame.DELAYS_SAFEPOINT)) {
            return new Charge(
                    site, method, "keeping the VM from a safepoint" + (callee == null ? "" : " in " + through), null);
        }
        Wait wait = metric == Metric.WALL ? Wait.of(called, place.state, waits) : null;
        if (wait != null) {
            return new Charge(
                    site, method, "waiting for " + wait.object() + (callee == null ? "" : " in " + through), wait);
        }
        if (stack.frame().kind() == Kind.TYPE) {
            String type = stack.frame().name();
            boolean namesLock = metric == Metric.LOCK && type.contains("Lock");
            String object = (metric == Metric.LOCK && !namesLock ? "monitor of " : "")
                    + type.substring(type.lastIndexOf('.') + 1);
            boolean isPlain = callee == null || callee.className().startsWith(type);
            return new Charge(
                    site,
                    method,
                    object + (isPlain ? "" : " in " + through) + (called.contains(Frame.PINNED) ? " [pinned]" : ""),
                    null);
        }
        return new Charge(
                site,
                method,
                callee != null ? through : site != null ? ITSELF : stack.frame().name(),
                null);
    }

    /** Scala 3 gives some lambdas only a number. They mostly run under the method that they were written in. */
    String methodOf(Stack site) {
        for (Stack at = site; at != null; at = at.caller()) {
            String name = at.frame().className().equals(site.frame().className()) ? sourceName(at.frame()) : NUMBERED;
            if (!name.contains(NUMBERED)) {
                return name;
            }
        }
        return sourceName(site.frame());
    }

    /** The method that own code has called. */
    private static @Nullable Frame entered(List<Frame> innermostFirst) {
        return innermostFirst.reversed().stream()
                .filter(Charges::isMethod)
                .findFirst()
                .orElse(null);
    }

    /** The innermost method outside the JDK, or else inside it. */
    private static @Nullable Frame library(List<Frame> innermostFirst) {
        return innermostFirst.stream()
                .filter(Charges::isMethod)
                .min(Comparator.comparing(Frame::isInJdk))
                .orElse(null);
    }

    private static boolean isMethod(Frame frame) {
        String type = frame.className();
        return !type.isEmpty() && !Packages.isGenerated(type) && GLUE.stream().noneMatch(type::startsWith);
    }

    /** Without its package, and without the part of Kotlin's standard library that holds it. */
    private String simple(Frame frame) {
        String name = sourceName(frame).substring(frame.className().lastIndexOf('.') + 1);
        return name.contains("Kt__") ? name.replaceFirst("(?<=Kt)__\\w+", "") : name;
    }
}
