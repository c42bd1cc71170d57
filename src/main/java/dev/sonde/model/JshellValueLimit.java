package dev.sonde.model;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Fits a text to jshell's echo of a value. jshell cuts the middle out of an expression's value past 1,000 characters,
 * and out of a declaration's past 80. It asks for both in the same way, so one text must bear both cuts.
 */
public enum JshellValueLimit {
    /** The program wants the text. */
    NONE,
    /** jshell is echoing the object. */
    VALUE,
    /** jshell is echoing a collection that holds the object. */
    ELEMENT;

    private static final int MAX_VALUE = 1000;
    private static final int MAX_DECLARATION = 80;

    /** Of a declaration's value, jshell keeps so many characters from the start, and just {@link #HINT} of the end. */
    private static final int KEPT_START = 49;

    private static final String HINT = "System.out.println for all";

    /** Who wants the text. Only a {@code toString} may call this, and directly. */
    public static JshellValueLimit ofCaller() {
        List<StackWalker.StackFrame> callers = StackWalker.getInstance()
                .walk(frames -> frames.skip(2).limit(12).toList());
        for (int i = 0; i < callers.size(); i++) {
            String type = callers.get(i).getClassName();
            if (type.startsWith("jdk.jshell.") && callers.get(i).getMethodName().equals("valueString")) {
                return i == 0 ? VALUE : ELEMENT;
            }
            if (!type.startsWith("java.")) {
                break;
            }
        }
        return NONE;
    }

    /** A text whose first line sums it up. For jshell, it loses as many lines from the end as it must. */
    public String fit(String whole) {
        if (this == NONE) {
            return whole;
        }
        List<String> lines = whole.lines().toList();
        return fit(() -> whole, lines.size(), kept -> lines.subList(0, kept));
    }

    /**
     * The whole text, or for jshell the longest short form that fits.
     *
     * @param shortened gives the lines of a form with 1 to {@code rows} rows; the first line sums it up
     */
    public String fit(Supplier<String> whole, int rows, IntFunction<List<String>> shortened) {
        return switch (this) {
            case NONE -> whole.get();
            case ELEMENT -> shortened.apply(1).getFirst();
            case VALUE -> value(whole.get(), rows, shortened);
        };
    }

    private static String value(String whole, int rows, IntFunction<List<String>> shortened) {
        if (whole.length() <= MAX_DECLARATION) {
            return whole;
        }
        int room = MAX_VALUE - HINT.length() - 1;
        String text = padded(shortened.apply(rows));
        if (text.length() <= MAX_VALUE && text.equals(padded(whole.lines().toList()))) {
            return text;
        }
        for (int fewer = rows - 1; fewer > 0 && text.length() > room; fewer--) {
            text = padded(shortened.apply(fewer));
        }
        return clipped(text, room) + '\n' + HINT;
    }

    /** Keeps the start of the second line out of a declaration's echo. */
    private static String padded(List<String> lines) {
        String text = String.join("\n", lines);
        int first = lines.getFirst().length();
        return lines.getFirst() + " ".repeat(Math.max(0, KEPT_START - first)) + text.substring(first);
    }

    /** The text, or its start and three dots. */
    public static String clipped(String text, int longest) {
        return text.length() <= longest ? text : text.substring(0, longest - 3) + "...";
    }

    /** A first line that a declaration's echo keeps whole, if need be without the start of the name at its end. */
    public static String gist(String start, String name) {
        int room = Math.max(8, KEPT_START - start.length());
        return start + (name.length() <= room ? name : "..." + name.substring(name.length() - room + 3));
    }
}
