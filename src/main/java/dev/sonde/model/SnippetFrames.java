package dev.sonde.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shows a stack of jshell's as its user typed it. jshell wraps each snippet in a class such as
 * {@code REPL.$JShell$12B}, puts statements in a method {@code do_it$}, and calls that by reflection.
 */
public final class SnippetFrames {
    private static final String WRAPPER = "REPL.$JShell$";
    private static final String ANONYMOUS = "$JShell$anonymous$$";
    private static final String STATEMENTS = "do_it$";
    private static final String RUNNER = "jdk.jshell.execution.";
    private static final String SNIPPET = "<snippet>";
    private static final Frame JSHELL = Frame.marker("jshell");

    /** Local execution calls this from every method and loop, so that Ctrl-C can stop them. */
    private static final String STOP_CHECK = "REPL.$Cancel$";

    /** What stands between a thread's start and a snippet. */
    private static final List<String> PLUMBING =
            List.of(RUNNER, "java.lang.reflect.", "jdk.internal.reflect.", "java.lang.invoke.");

    /** The package, the imports, the wrapper's head and the modifiers each take a line before a snippet's first. */
    private static final int WRAPPER_LINES = 4;

    private static final int MAX_FRAMES = 4096;

    private final Map<Frame, Frame> renamed = new HashMap<>();

    /**
     * Renames and drops frames in place. A stack of jshell's own, in no snippet, becomes {@code [jshell]}.
     *
     * @param frames innermost first
     * @return how many are left
     */
    public int tidy(Frame[] frames, int count) {
        if (!holdsJshell(frames, count)) {
            return count;
        }
        int kept = 0;
        for (Frame frame : shown(frames, count)) {
            if (frame != null) {
                frames[kept++] = frame;
            }
        }
        if (kept == 0) {
            frames[kept++] = JSHELL;
        }
        return kept;
    }

    /** For each frame, what to show in its place, or null for nothing. */
    public @Nullable Frame[] shown(Frame[] frames, int count) {
        @Nullable Frame[] shown = new Frame[count];
        int outermost = -1;
        for (int i = 0; i < count; i++) {
            boolean wrapped = isSnippet(frames[i].className());
            if (!isGlue(frames, i)) {
                shown[i] = wrapped ? renamed(frames[i]) : frames[i];
            }
            outermost = wrapped ? i : outermost;
        }
        if (outermost < 0) {
            return isRunners(frames, count) ? new Frame[count] : shown;
        }
        // A snippet also loads classes and prints through jshell.
        for (int i = 0; i < outermost; i++) {
            if (frames[i].className().startsWith(RUNNER)) {
                shown[i] = null;
            }
        }
        int end = outermost + 1;
        boolean byRunner = false;
        for (; end < count && isPlumbing(frames[end]); end++) {
            byRunner |= frames[end].className().startsWith(RUNNER);
        }
        for (int i = outermost + 1; byRunner && i < end; i++) {
            shown[i] = null;
        }
        return shown;
    }

    /** Whether this is the VM's name of a wrapper, or of a class in one. */
    public static boolean isSnippet(String className) {
        return className.startsWith(WRAPPER);
    }

    /** Only a stack with such a class needs tidying. */
    public static boolean isJshells(String className) {
        return isSnippet(className) || className.startsWith(RUNNER);
    }

    private static boolean holdsJshell(Frame[] frames, int count) {
        for (int i = 0; i < count; i++) {
            if (isJshells(frames[i].className())) {
                return true;
            }
        }
        return false;
    }

    /** Whether jshell's runner began this thread. A program that embeds jshell keeps all of its stacks. */
    private static boolean isRunners(Frame[] frames, int count) {
        for (int i = count - 1; i >= 0 && isPlumbing(frames[i]); i--) {
            if (frames[i].className().startsWith(RUNNER)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isPlumbing(Frame frame) {
        return frame.className().equals("java.lang.Thread")
                || PLUMBING.stream().anyMatch(frame.className()::startsWith);
    }

    private static boolean isGlue(Frame[] frames, int index) {
        String type = frames[index].className();
        if (!isSnippet(type)) {
            return type.equals(STOP_CHECK);
        }
        // A declaration with var has its code in a second method, do_it$Aux.
        boolean callsItsCode = index > 0
                && frames[index].methodName().equals(STATEMENTS)
                && frames[index - 1].methodName().startsWith(STATEMENTS);
        return callsItsCode || withinWrapper(type).equals("$Lambda");
    }

    private Frame renamed(Frame frame) {
        if (renamed.size() >= MAX_FRAMES) {
            renamed.clear();
        }
        return renamed.computeIfAbsent(frame, SnippetFrames::rename);
    }

    private static Frame rename(Frame frame) {
        String type = className(frame.className());
        String method = type.isEmpty() ? methodName(frame.methodName()) : frame.methodName();
        // Overloads share a wrapper, named after them all, and statements stand among lines of jshell's own.
        boolean placed = frame.line() > WRAPPER_LINES
                && !wrapper(frame.className()).contains("_")
                && !type.startsWith(SNIPPET)
                && !method.endsWith(SNIPPET);
        int line = placed ? frame.line() - WRAPPER_LINES : Frame.NO_LINE;
        return type.isEmpty()
                ? Frame.function(method, frame.kind()).at(line, frame.kind())
                : Frame.method(type, method, frame.descriptor(), line, frame.kind());
    }

    /** A class's name as it was declared; empty for the wrapper, whose methods have no class to the user. */
    public static String className(String name) {
        if (!isSnippet(name)) {
            return name;
        }
        String own = withinWrapper(name).replace(ANONYMOUS, "");
        boolean unnamed = !own.isEmpty() && (Character.isDigit(own.charAt(0)) || own.startsWith("$Lambda"));
        return unnamed ? SNIPPET + '$' + own : own;
    }

    /** A lambda loses its number, so that it ends with its method's name, by which a pattern finds it. */
    private static String methodName(String name) {
        String lambda = "lambda$";
        if (!name.startsWith(lambda) || name.lastIndexOf('$') < lambda.length()) {
            return name.startsWith(STATEMENTS) ? SNIPPET : name;
        }
        return lambda + methodName(name.substring(lambda.length(), name.lastIndexOf('$')));
    }

    private static String wrapper(String className) {
        int end = className.indexOf('$', WRAPPER.length());
        return end < 0 ? className : className.substring(0, end);
    }

    private static String withinWrapper(String className) {
        return className.substring(
                Math.min(className.length(), wrapper(className).length() + 1));
    }
}
