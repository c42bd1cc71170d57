package dev.sonde.symbols;

import java.util.Set;

/** Turns a linker's names for a function into the one that its author would know. */
final class SymbolNames {
    /** What compilers append, each with or without numbers, to the pieces and copies of a function. */
    private static final Set<String> SUFFIXES = Set.of(
            "part", "isra", "cold", "constprop", "clone", "lto_priv", "localalias", "llvm", "__uniq", "specialized");

    private SymbolNames() {}

    /** Without the version and the compiler's suffixes. Other dots stay, since Rust and Go put them in names. */
    static String plain(String symbol) {
        int version = symbol.indexOf('@');
        int end = version < 0 ? symbol.length() : version;
        int partEnd = end;
        for (int dot = symbol.lastIndexOf('.', end - 1); dot > 0; dot = symbol.lastIndexOf('.', dot - 1)) {
            String part = symbol.substring(dot + 1, partEnd);
            if (SUFFIXES.contains(part)) {
                end = dot;
            } else if (!isNumber(part)) {
                break;
            }
            partEnd = dot;
        }
        return symbol.substring(0, end);
    }

    private static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** Of several names for one function, the least obscure has few leading underscores, is exported, and is short. */
    static int obscurity(String name, boolean isLocal) {
        int underscores = 0;
        while (underscores < Math.min(name.length(), 8) && name.charAt(underscores) == '_') {
            underscores++;
        }
        return underscores << 17 | (isLocal ? 1 << 16 : 0) | Math.min(name.length(), 0xffff);
    }
}
