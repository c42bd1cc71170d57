package dev.sonde.report;

import dev.sonde.model.Printable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes names from outside, such as those of files and processes, safe to print. */
public final class TerminalText {
    private TerminalText() {}

    public static String line(String text) {
        return Printable.of(text);
    }

    /** Keeps the line breaks. */
    public static String lines(String text) {
        return lines(text.lines());
    }

    /** Joins them, with no line break inside any. */
    public static String lines(Stream<String> lines) {
        return lines.map(Printable::of).collect(Collectors.joining("\n"));
    }
}
