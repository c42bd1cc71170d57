package dev.sonde.format;

import java.util.stream.Collectors;

/** Makes names from outside, such as those of files and processes, safe to print. */
public final class TerminalText {
    private TerminalText() {}

    public static String line(String text) {
        return Printable.of(text);
    }

    /** Keeps the line breaks. */
    public static String lines(String text) {
        return text.lines().map(Printable::of).collect(Collectors.joining("\n"));
    }
}
