package dev.sonde.instrument;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the methods that one {@code spans=} times, and notes those that match but must be left. */
record Selector(SpanPatterns patterns, Findings findings) {
    /** Why a whole class is left, if it is. It loads no class, since it runs while the JDK's and Sonde's are loaded. */
    static @Nullable String offLimits(Module module, String className) {
        String name = module.getName();
        if (name != null && (name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("openj9."))) {
            return "part of the JDK";
        }
        return className.startsWith("dev.sonde.") ? "part of Sonde" : null;
    }

    boolean bridges(String className) {
        return patterns.hasOpenTelemetry() && OtelClass.isOne(className);
    }

    /** @param obstacle why no method of this class can be timed, if that is so */
    List<DeclaredMethod> choose(String className, byte[] classFile, @Nullable String obstacle) {
        List<DeclaredMethod> chosen = new ArrayList<>();
        if (!patterns.mayMatchIn(className)) {
            return chosen;
        }
        String ofClass =
                obstacle == null && DeclaredMethod.isTooNew(classFile) ? "its class file is too new" : obstacle;
        for (DeclaredMethod method : DeclaredMethod.allIn(classFile)) {
            List<String> matching = patterns.matching(className, method.name());
            if (matching.isEmpty()) {
                continue;
            }
            findings.matched(matching);
            String reason = ofClass != null ? ofClass : method.obstacle();
            if (reason == null) {
                chosen.add(method);
            } else {
                findings.left(className + '.' + method.name(), reason);
            }
        }
        return chosen;
    }

    /** Whether a loaded class has anything to change. Its file tells, since reflection would load further classes. */
    boolean wants(Class<?> type) {
        String name = type.getName();
        if (offLimits(type.getModule(), name) != null) {
            return false;
        }
        try {
            return bridges(name)
                    || (patterns.mayMatchIn(name)
                            && !choose(name, JdkAccess.classFile(type), null).isEmpty());
        } catch (IOException | RuntimeException _) {
            // It was generated, and only the transformer sees its methods.
            return true;
        }
    }

    /** Names the methods of a class that is off limits, if a pattern is aimed at it. */
    void noteIfOffLimits(Class<?> type) {
        String obstacle = offLimits(type.getModule(), type.getName());
        if (obstacle != null && patterns.names(type.getName())) {
            try {
                var _ = choose(type.getName(), JdkAccess.classFile(type), obstacle);
            } catch (IOException | RuntimeException _) {
                // A proxy has no file, and no method that a user wrote.
            }
        }
    }
}
