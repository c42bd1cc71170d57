package dev.sonde.symbols;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names the kernel's functions, as they were listed when the first name was asked for. Not thread-safe. */
public final class Kernel {
    private static final String UNKNOWN = "[kernel]";
    /** The list has no sizes. Code this far past a symbol was loaded later, or is not listed. */
    private static final long MAX_FUNCTION = 128 * 1024;
    /** These mark where sections start and end. */
    private static final Set<String> BOUNDS = Set.of("_text", "_stext", "_etext", "_sinittext", "_einittext");

    private final String file;
    private @Nullable List<KernelBlock> blocks;

    /** Reads nothing yet. */
    public Kernel() {
        this("/proc/kallsyms");
    }

    Kernel(String file) {
        this.file = file;
    }

    /** The function around an address, or {@code [kernel]} if it is unknown or the kernel hides its addresses. */
    public String symbolAt(long pc) {
        if (blocks == null) {
            blocks = Kallsyms.read(file);
        }
        // Modules list their symbols in no order, so any block may hold the nearest.
        long start = Long.MIN_VALUE;
        for (KernelBlock block : blocks) {
            start = Math.max(start, block.floor(pc));
        }
        List<String> names = new ArrayList<>();
        if (Long.compareUnsigned(pc - start, MAX_FUNCTION) < 0) {
            for (KernelBlock block : blocks) {
                block.addNamesAt(start, names);
            }
        }
        return bestAlias(names);
    }

    private static String bestAlias(List<String> names) {
        String best = null;
        for (String name : names) {
            if (!BOUNDS.contains(name)
                    && (best == null || SymbolNames.obscurity(name, false) < SymbolNames.obscurity(best, false))) {
                best = name;
            }
        }
        return best == null ? UNKNOWN : Demangler.demangle(SymbolNames.plain(best));
    }
}
