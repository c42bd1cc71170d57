package dev.sonde.codec.html;

import java.util.HexFormat;

/** Strings in the embedded profile: a subset of JSON's that is ASCII and can neither end a script nor open a tag. */
final class QuotedText {
    private static final String ESCAPE = "\\u";
    private static final int DIGITS = 4;

    private QuotedText() {}

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        int plain = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<') {
                quoted.append(text, plain, i)
                        .append(ESCAPE)
                        .append(HexFormat.of().toHexDigits(c));
                plain = i + 1;
            }
        }
        return quoted.append(text.substring(plain)).append('"').toString();
    }

    /** @throws IllegalArgumentException if the text is not such a string */
    static String unquote(String quoted) {
        int end = quoted.length() - 1;
        if (end < 1 || quoted.charAt(0) != '"' || quoted.indexOf('"', 1) != end) {
            throw new IllegalArgumentException("no quotes");
        }
        StringBuilder text = new StringBuilder();
        int i = 1;
        while (i < end) {
            if (quoted.charAt(i) != '\\') {
                text.append(quoted.charAt(i++));
            } else if (quoted.startsWith(ESCAPE, i) && i + ESCAPE.length() + DIGITS <= end) {
                i += ESCAPE.length() + DIGITS;
                text.append((char) HexFormat.fromHexDigits(quoted, i - DIGITS, i));
            } else {
                throw new IllegalArgumentException("bad escape");
            }
        }
        return text.toString();
    }
}
