package dev.sonde.format;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A message of several lines, in which the names from a profile stay text. */
public final class MessageText {
    private MessageText() {}

    public static String of(Stream<String> lines) {
        return lines.map(Printable::of).collect(Collectors.joining("\n"));
    }
}
