package dev.sonde.symbols;

/** Gives a native symbol the name that a flame graph shows. */
final class Demangler {
    private Demangler() {}

    /** A symbol that is not understood comes back unchanged. */
    static String demangle(String symbol) {
        return symbol;
    }
}
