package dev.sonde.symbols;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Names the kernel's functions, as they were listed when the first name was asked for. Not thread-safe. */
public final class Kernel {
    private static final String UNKNOWN = "[kernel]";
    /** The list has no sizes. Code this far past a symbol was loaded later, or is not listed. */
    private static final long MAX_FUNCTION = 128 * 1024;
    /** These mark where sections start and end. */
    private static final Set<String> BOUNDS = Set.of("_text", "_stext", "_etext", "_sinittext", "_einittext");

    private final String file;
    private final List<KernelBlock> sorted = new ArrayList<>();
    private final List<KernelBlock> modules = new ArrayList<>();
    private boolean isRead;

    /** Reads nothing yet. */
    public Kernel() {
        this("/proc/kallsyms");
    }

    Kernel(String file) {
        this.file = file;
    }

    /** The function around an address, or {@code [kernel]} if it is unknown or the kernel hides its addresses. */
    public String symbolAt(long pc) {
        if (!isRead) {
            for (KernelBlock block : Kallsyms.read(file)) {
                (block.isSorted() ? sorted : modules).add(block);
            }
            isRead = true;
        }
        List<KernelBlock> near = blocksNear(pc);
        long start = Long.MIN_VALUE;
        for (KernelBlock block : near) {
            start = Math.max(start, block.floor(pc));
        }
        List<String> names = new ArrayList<>();
        if (Long.compareUnsigned(pc - start, MAX_FUNCTION) < 0) {
            for (KernelBlock block : near) {
                block.addNamesAt(start, names);
            }
        }
        return bestAlias(names);
    }

    private List<KernelBlock> blocksNear(long pc) {
        int low = 0;
        for (int high = sorted.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (sorted.get(middle).lowest() <= pc) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        // A function's aliases may begin in the block before.
        List<KernelBlock> near = new ArrayList<>(sorted.subList(Math.max(0, low - 2), low));
        for (KernelBlock block : modules) {
            if (block.overlaps(pc - MAX_FUNCTION + 1, pc)) {
                near.add(block);
            }
        }
        return near;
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
