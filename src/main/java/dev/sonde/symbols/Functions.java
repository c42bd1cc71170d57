package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the symbol for an address. It holds eight bytes a function: sizes and names stay in the file. */
final class Functions {
    /** How far back to look, past aliases and labels, for a symbol that spans an address. */
    private static final int MAX_CANDIDATES = 64;

    private static final int MAX_REMEMBERED = 8192;

    private record Span(long end, String name) {}

    private final Map<Integer, Span> recent = new HashMap<>();
    private final SymbolTable table;
    private final AddressIndex index;

    /** Takes the symbols from one address up to another. */
    Functions(SymbolTable table, long from, long to) throws IOException {
        this.table = table;
        index = new AddressIndex(from, to, table.count());
        try (RandomAccessFile file = table.source().open()) {
            Cursor in = new Cursor(file, Cursor.SCAN);
            for (int i = 0; i < table.count(); i++) {
                index.add(table.codeAddress(in, i), i);
            }
        } catch (DamagedException _) {
            // The symbols before the damage are good.
        }
        index.sort();
    }

    /** What {@link #spanning} has said for another address in the same function, if anything. It reads no file. */
    @Nullable
    String remembered(long address) {
        Span span = recent.get(index.floor(address));
        return span != null && address < span.end ? span.name : null;
    }

    /** The demangled name of the symbol whose size spans the address. */
    @Nullable
    String spanning(long address) throws IOException {
        int last = index.floor(address);
        try (RandomAccessFile file = table.source().open()) {
            Cursor in = new Cursor(file, Cursor.GLANCE);
            for (int i = last; i >= 0 && i > last - MAX_CANDIDATES; i--) {
                long size = table.size(in, index.value(i));
                if (size > address - index.address(i)) {
                    String symbol = bestAlias(in, i, address - index.address(i) + 1, Long.MAX_VALUE);
                    String name = symbol == null ? null : Demangler.demangle(symbol);
                    if (name != null && i == last) {
                        remember(i, new Span(index.address(i) + size, name));
                    }
                    return name;
                }
            }
            return null;
        }
    }

    private void remember(int position, Span span) {
        if (recent.size() >= MAX_REMEMBERED) {
            recent.clear();
        }
        recent.put(position, span);
    }

    /** The name of the last symbol from {@code from} to the address, if it has no size, as is common in assembly. */
    @Nullable
    String unsized(long from, long address) throws IOException {
        int last = index.floor(address);
        if (last < 0 || index.address(last) < from) {
            return null;
        }
        try (RandomAccessFile file = table.source().open()) {
            return bestAlias(new Cursor(file, Cursor.GLANCE), last, 0, 0);
        }
    }

    private @Nullable String bestAlias(Cursor in, int last, long minSize, long greatestSize) throws DamagedException {
        String best = null;
        int bestObscurity = Integer.MAX_VALUE;
        for (int i = last; i >= 0 && i > last - MAX_CANDIDATES && index.address(i) == index.address(last); i--) {
            int symbol = index.value(i);
            long size = table.size(in, symbol);
            boolean isLocal = table.isLocal(in, symbol);
            String name = size >= minSize && size <= greatestSize ? SymbolNames.plain(table.name(in, symbol)) : "";
            int obscurity = SymbolNames.obscurity(name, isLocal);
            if (!name.isEmpty() && obscurity <= bestObscurity) {
                best = name;
                bestObscurity = obscurity;
            }
        }
        return best;
    }
}
