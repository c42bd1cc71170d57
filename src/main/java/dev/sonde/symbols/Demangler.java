package dev.sonde.symbols;

/**
 * Gives a C++ or Rust symbol the name that a flame graph shows: qualified, but without parameters or template
 * arguments, so that overloads and instantiations merge.
 */
final class Demangler {
    private Demangler() {}

    /** A symbol that is not mangled, or not understood, comes back unchanged. */
    static String demangle(String symbol) {
        try {
            if (symbol.startsWith("_R")) {
                return new RustV0(symbol).read();
            }
            if (symbol.startsWith("_Z")) {
                return RustLegacy.matches(symbol) ? new RustLegacy(symbol).read() : ItaniumNames.read(symbol);
            }
            return symbol;
        } catch (Unreadable e) {
            return symbol;
        }
    }

    static final class Unreadable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unreadable() {
            super(null, null, false, false);
        }
    }

    /** A place in a symbol, past its two-letter prefix, with the limits on depth, work and output. */
    static class Cursor {
        static final int MAX_NAME = 4096;
        private static final int MAX_DEPTH = 256;

        final String text;
        int at = 2;
        private int depth;

        /** Back references can double the work at every step, which no limit on depth prevents. */
        private long budget;

        Cursor(String text) {
            this.text = text;
            budget = 16_384 + 64L * text.length();
        }

        static void require(boolean condition) {
            if (!condition) {
                throw new Unreadable();
            }
        }

        final char peek(int ahead) {
            return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
        }

        final boolean sees(String anyOf) {
            return anyOf.indexOf(peek(0)) >= 0;
        }

        final boolean seesDigit() {
            return peek(0) >= '0' && peek(0) <= '9';
        }

        final char next() {
            return text.charAt(advance(1));
        }

        final String take(int length) {
            return text.substring(advance(length), at);
        }

        final boolean eat(String expected) {
            boolean found = text.startsWith(expected, at);
            at += found ? expected.length() : 0;
            return found;
        }

        final void expect(String expected) {
            require(eat(expected));
        }

        final String until(char end) {
            String passed = take(text.indexOf(end, at) - at);
            at++;
            return passed;
        }

        final int decimal() {
            require(seesDigit());
            int value = 0;
            while (seesDigit()) {
                require(value < 100_000_000);
                value = value * 10 + next() - '0';
            }
            return value;
        }

        /** Every cycle of calls in a grammar must pass through this. */
        final void enter() {
            require(++depth <= MAX_DEPTH);
        }

        final void leave() {
            depth--;
        }

        /** Unlike {@code +}, this is bounded, and links no call site in a cold JVM. */
        final String join(String... parts) {
            String joined = String.join("", parts);
            require(joined.length() <= MAX_NAME);
            spend(joined.length());
            return joined;
        }

        final void spend(int work) {
            budget -= work;
            require(budget >= 0);
        }

        private int advance(int length) {
            require(length >= 0 && length <= text.length() - at);
            spend(length);
            at += length;
            return at - length;
        }
    }
}
