package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the method of the source code in which a lambda, a coroutine or another piece of a compiler's making was written. */
public final class SourceNames {
    /** The first group of each is the method around it. */
    private static final List<Pattern> PIECES = List.of(
            // javac, and jshell's form without a number
            Pattern.compile("lambda\\$(.+?)(?:\\$[0-9a-f]+)?\\$\\d+"),
            Pattern.compile("lambda\\$(.+)"),
            // Kotlin
            Pattern.compile("(?:access\\$)?([^$]+)\\$(?:.*\\$)?(?:lambda[$-]\\d+.*|default|suspendImpl)"),
            Pattern.compile("access\\$(\\D[^$]*).*"),
            // Scala 2 and 3: lambdas, then local methods, traits' forwarders and specialised methods
            Pattern.compile("\\$anonfun\\$([^$\\d][^$]*)\\$.*"),
            Pattern.compile("([^$]+)\\$(?:\\d+\\$)?\\$anonfun\\$.*"),
            Pattern.compile("([^$]+)\\$(?:\\d*|mc\\w+\\$sp|extension)"));

    /** Kotlin makes a class of a suspending lambda, and names it after the function, which begins in lower case. */
    private static final Pattern COROUTINE = Pattern.compile("(.+?)\\$(\\p{Ll}[^$.]*)\\$[^.]*\\d");

    /** The patterns take time that grows with its square, and a file may hold any name. */
    private static final int MAX_NAME = 500;

    private SourceNames() {}

    /** Such as {@code a.Main.run} for {@code a.Main.lambda$run$0} and for {@code a.Main$run$1.invokeSuspend}. */
    public static String of(CallFrame frame) {
        String type = frame.className();
        String method = frame.methodName();
        if (frame.name().indexOf('$') < 0 || frame.name().length() > MAX_NAME) {
            return frame.name();
        }
        if (method.startsWith("invoke") && !type.contains("$$")) {
            Matcher coroutine = COROUTINE.matcher(type);
            if (coroutine.matches()) {
                return coroutine.group(1) + '.' + coroutine.group(2);
            }
        }
        // Scala's objects end in a dollar.
        String owner = type.endsWith("$") ? type.substring(0, type.length() - 1) : type;
        return (owner.isEmpty() ? "" : owner + '.') + enclosing(method);
    }

    private static String enclosing(String method) {
        for (int i = 0; i < PIECES.size() && method.indexOf('$') >= 0; i++) {
            Matcher piece = PIECES.get(i).matcher(method);
            if (piece.matches()) {
                return switch (piece.group(1)) {
                    case "new" -> "<init>";
                    case "static" -> "<clinit>";
                    default -> piece.group(1);
                };
            }
        }
        return method;
    }
}
