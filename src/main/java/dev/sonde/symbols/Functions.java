package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the symbol for an address. It holds eight bytes a symbol: sizes and names stay in the file. */
final class Functions {
    /** How far back to look, past aliases and labels, for a symbol that spans an address. */
    private static final int MAX_CANDIDATES = 64;

    private static final int MAX_REMEMBERED = 8192;

    private record Span(long end, String name) {}

    private final Map<Integer, Span> recent = new HashMap<>();
    private final SymbolTable table;
    private final SymbolIndex index;
    private @Nullable RandomAccessFile file;

    /** Takes the symbols from one address up to another. */
    Functions(SymbolTable table, long from, long to) throws IOException {
        this.table = table;
        index = new SymbolIndex(table, from, to);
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
        Cursor in = cursor();
        int symbol = last;
        for (int i = 0; symbol >= 0 && i < MAX_CANDIDATES; i++, symbol = index.before(symbol)) {
            long size = table.size(in, symbol);
            if (size > address - index.address(symbol)) {
                String alias = bestAlias(in, symbol, address - index.address(symbol) + 1, Long.MAX_VALUE);
                String name = alias == null ? null : Demangler.demangle(alias);
                if (name != null && symbol == last) {
                    remember(symbol, new Span(index.address(symbol) + size, name));
                }
                return name;
            }
        }
        return null;
    }

    private void remember(int symbol, Span span) {
        if (recent.size() >= MAX_REMEMBERED) {
            recent.clear();
        }
        recent.put(symbol, span);
    }

    /** The name of the last symbol from {@code from} to the address, if it has no size, as is common in assembly. */
    @Nullable
    String unsized(long from, long address) throws IOException {
        int last = index.floor(address);
        return last < 0 || index.address(last) < from ? null : bestAlias(cursor(), last, 0, 0);
    }

    private @Nullable String bestAlias(Cursor in, int last, long minSize, long greatestSize) throws DamagedException {
        String best = null;
        int bestObscurity = Integer.MAX_VALUE;
        int symbol = last;
        for (int i = 0; symbol >= 0 && i < MAX_CANDIDATES && index.address(symbol) == index.address(last); i++) {
            long size = table.size(in, symbol);
            boolean isLocal = table.isLocal(in, symbol);
            String name = size >= minSize && size <= greatestSize ? SymbolNames.plain(table.name(in, symbol)) : "";
            int obscurity = SymbolNames.obscurity(name, isLocal);
            // On arm64, $x and $d only mark where code and data begin.
            if (!name.isEmpty() && name.charAt(0) != '$' && obscurity <= bestObscurity) {
                best = name;
                bestObscurity = obscurity;
            }
            symbol = index.before(symbol);
        }
        return best;
    }

    /** Opening the file costs more than finding a name, so it stays open until {@link #closeFile}. */
    private Cursor cursor() throws IOException {
        if (file == null) {
            file = table.source().open();
        }
        return new Cursor(file, Cursor.GLANCE);
    }

    boolean isOpen() {
        return file != null;
    }

    void closeFile() {
        try (var _ = file) {
            file = null;
        } catch (IOException _) {
            // It was only read.
        }
    }
}
