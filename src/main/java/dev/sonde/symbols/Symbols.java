package dev.sonde.symbols;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Names addresses in one copy of an object, from the best symbols that it has. */
final class Symbols {
    private final Elf elf;
    private final long from;
    private final long to;
    private final Dynamic dynamic;
    private final @Nullable SymbolTable exported;
    private final @Nullable SymbolTable full;
    private @Nullable Functions functions;

    Symbols(Elf elf, Mapping mapping, String debugRoot) throws IOException {
        this.elf = elf;
        from = mapping.start() - elf.bias();
        to = mapping.end() - elf.bias();
        dynamic = Dynamic.of(elf);
        exported = dynamic.symbols();
        SymbolTable own = SymbolTable.full(elf);
        full = own != null ? own : DebugFiles.symbols(elf, mapping.path(), debugRoot);
    }

    long bias() {
        return elf.bias();
    }

    boolean areStale(ElfLocator image) {
        if (functions != null && functions.isOpen()) {
            return false;
        }
        return image.hasLeft(elf.source())
                || (full != null
                        && full.source() != elf.source()
                        && full.source().hasChanged());
    }

    @Nullable
    String rememberedAt(long address) {
        return functions == null ? null : functions.remembered(address);
    }

    @Nullable
    String nameAt(long address) throws IOException {
        SymbolTable table = full != null ? full : exported;
        if (table == null) {
            return null;
        }
        if (functions == null) {
            functions = new Functions(table, from, to);
        }
        String symbol = functions.spanning(address);
        if (symbol != null) {
            return symbol;
        }
        symbol = exported == null ? null : Plt.targetAt(elf, dynamic, exported, address);
        if (symbol != null) {
            return Demangler.demangle(symbol).concat("@plt");
        }
        symbol = functions.unsized(earliestLabel(address), address);
        return symbol == null ? null : Demangler.demangle(symbol);
    }

    /** A symbol with no size cannot reach into or out of a function, nor over code whose symbols were stripped. */
    private long earliestLabel(long address) throws IOException {
        long start = frames().functionAround(address);
        if (start >= 0) {
            return start;
        }
        return full == null ? address : frames().functionBefore(address) + 1;
    }

    /** The start of the function around an address, or failing that the address. */
    long functionStart(long address) throws IOException {
        long start = frames().functionAround(address);
        return start >= 0 ? start : address;
    }

    private EhFrame frames() {
        return new EhFrame(elf);
    }

    void closeFile() {
        if (functions != null) {
            functions.closeFile();
        }
    }

    /** -1 if there is no such symbol. */
    long addressOf(String symbol) throws IOException {
        long address = exported == null ? -1 : exported.addressOf(symbol);
        return address >= 0 || full == null ? address : full.addressOf(symbol);
    }
}
