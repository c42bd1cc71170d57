package dev.sonde.symbols;

/** Reads Rust's legacy symbols: Itanium nested names whose parts are escaped, and whose last part is a hash. */
final class RustLegacy extends Demangler.Cursor {
    private static final int HASH_LENGTH = "17h0123456789abcdefE".length();

    RustLegacy(String symbol) {
        super(symbol);
    }

    static boolean matches(String symbol) {
        for (int at = symbol.indexOf("17h"); at >= 0; at = symbol.indexOf("17h", at + 1)) {
            if (endsWithHashAt(symbol, at)) {
                return symbol.startsWith("_ZN");
            }
        }
        return false;
    }

    private static boolean endsWithHashAt(String symbol, int at) {
        int end = at + HASH_LENGTH;
        boolean hash = symbol.startsWith("17h", at) && symbol.startsWith("E", end - 1);
        for (int i = at + 3; hash && i < end - 1; i++) {
            hash = Character.digit(symbol.charAt(i), 16) >= 0;
        }
        return hash && (end == symbol.length() || symbol.charAt(end) == '.');
    }

    String read() {
        expect("N");
        String name = part();
        while (!endsWithHashAt(text, at)) {
            name = join(name, "::", part());
        }
        require(!name.isEmpty() && name.length() <= MAX_NAME);
        return name;
    }

    /** A bracket after a word opens generic arguments. Any other opens {@code <T as Trait>} or {@code <impl T>}. */
    private String part() {
        int length = decimal();
        int end = at + length;
        at += text.startsWith("_$", at) ? 1 : 0;
        StringBuilder part = new StringBuilder();
        int hidden = 0;
        int previous = ' ';
        while (at < end) {
            int c = eat("$") ? unescape(until('$')) : next();
            if (c == '.') {
                c = sees(".") || text.charAt(at - 2) == '.' ? ':' : text.startsWith("$GT$", at) ? '-' : c;
            }
            if (c == '<' && (hidden > 0 || Character.isUnicodeIdentifierPart(previous))) {
                hidden++;
            } else if (hidden == 0) {
                part.appendCodePoint(c);
            } else if (c == '>' && previous != '-') {
                hidden--;
            }
            previous = c;
        }
        require(at == end && hidden == 0);
        return part.toString();
    }

    private static int unescape(String code) {
        int named = code.length() == 2 ? "SP BP RF LT GT LP RP".indexOf(code) : -1;
        if (named >= 0 || code.equals("C")) {
            return named < 0 ? ',' : "@*&<>()".charAt(named / 3);
        }
        require(code.startsWith("u") && code.length() <= 7);
        int c = 0;
        for (int i = 1; i < code.length(); i++) {
            c = c << 4 | Character.digit(code.charAt(i), 16);
        }
        require(c >= ' ' && c <= Character.MAX_CODE_POINT);
        return c;
    }
}
