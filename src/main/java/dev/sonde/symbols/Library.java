package dev.sonde.symbols;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The code of one loaded ELF object. It reads nothing until asked, and answers less
 * rather than fail when its file is stripped, damaged or gone. Not thread-safe.
 */
public final class Library {
    private final ElfLocator image;
    private final Mapping mapping;
    private final String name;
    private final String debugRoot;
    private @Nullable Symbols symbols;
    /** Until the headers have been read, addresses are taken to be offsets in the file, as they mostly are. */
    private long bias;

    Library(ElfLocator image, String debugRoot) {
        this.image = image;
        this.mapping = image.mapping();
        this.name = mapping.name();
        this.debugRoot = debugRoot;
        this.bias = mapping.start() - mapping.offset();
    }

    /** The name of the file, or {@code vdso}. */
    public String name() {
        return name;
    }

    /** The first address of the executable range. */
    public long start() {
        return mapping.start();
    }

    /** The address after the executable range. */
    public long end() {
        return mapping.end();
    }

    /**
     * The demangled name of the function around an address. Without a symbol it is such as
     * {@code libz.so.1+0x1a2b}, with the ELF address of the function's start if .eh_frame knows it, and
     * else that of {@code pc}. The first call for a function reads the file.
     */
    public String symbolAt(long pc) {
        String remembered = symbols == null ? null : symbols.rememberedAt(pc - bias);
        if (remembered != null) {
            return remembered;
        }
        try {
            Symbols current = symbols();
            String symbol = current.nameAt(pc - bias);
            return symbol != null ? symbol : unnamed(current.functionStart(pc - bias));
        } catch (IOException _) {
            return unnamed(pc - bias);
        }
    }

    private String unnamed(long address) {
        return name.concat("+0x").concat(Long.toHexString(address));
    }

    /** Where a function or variable is in memory, or 0. It scans the symbols for the name, which is not demangled. */
    public long addressOf(String rawSymbol) {
        try {
            long address = symbols().addressOf(rawSymbol);
            return address < 0 ? 0 : bias + address;
        } catch (IOException _) {
            return 0;
        }
    }

    private Symbols symbols() throws IOException {
        if (symbols == null || symbols.areStale(image)) {
            symbols = null;
            symbols = new Symbols(image.read(), mapping, debugRoot);
            bias = symbols.bias();
        }
        return symbols;
    }

    /** Naming leaves a file open for the next name. */
    void closeFile() {
        if (symbols != null) {
            symbols.closeFile();
        }
    }

    boolean isLoadedAs(Mapping now) {
        return image.isLoadedAs(now);
    }

    @Override
    public String toString() {
        return name;
    }
}
