package dev.sonde.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps text from ending a line, steering a terminal or reordering what stands beside it. */
public final class Printable {
    /** Apart, so that plain text does not compile it. */
    private static final class Unsafe {
        static final Pattern CHARACTERS =
                Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FEFF}]");
    }

    private Printable() {}

    public static List<String> of(List<String> lines) {
        List<String> printable = new ArrayList<>();
        for (String line : lines) {
            printable.add(of(line));
        }
        return printable;
    }

    public static String of(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return Unsafe.CHARACTERS.matcher(text).replaceAll("?");
            }
        }
        return text;
    }
}
