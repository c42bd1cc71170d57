package dev.sonde.model;

import java.util.regex.Pattern;

/** Keeps text from ending a line, steering a terminal or reordering what stands beside it. */
public final class Printable {
    private static final Pattern UNSAFE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FEFF}]");

    private Printable() {}

    public static String of(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return UNSAFE.matcher(text).replaceAll("?");
            }
        }
        return text;
    }
}
