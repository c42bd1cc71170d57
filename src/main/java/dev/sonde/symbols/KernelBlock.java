package dev.sonde.symbols;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** Some consecutive lines of /proc/kallsyms. The kernel lists its own symbols in order, and those of modules in none. */
final class KernelBlock {
    static final int TYPE = 17;
    static final int NAME = 19;
    private static final int DIGITS = 16;

    private final byte[] lines;
    private final long lowest;
    private final long highest;

    KernelBlock(byte[] lines) {
        this.lines = lines;
        long low = addressAt(0);
        long high = addressAt(lineAround(lines, lines.length - 1));
        for (int line = 0; !isSorted() && line < lines.length; line = nextLine(lines, line)) {
            low = Math.min(low, addressAt(line));
            high = Math.max(high, addressAt(line));
        }
        lowest = low;
        highest = high;
    }

    /** Modules come last, and their lines end in their names. */
    boolean isSorted() {
        return lines[lines.length - 2] != ']';
    }

    long lowest() {
        return lowest;
    }

    static int lineAround(byte[] text, int position) {
        int line = position;
        while (line > 0 && text[line - 1] != '\n') {
            line--;
        }
        return line;
    }

    static int nextLine(byte[] text, int line) {
        int end = line + NAME;
        while (text[end] != '\n') {
            end++;
        }
        return end + 1;
    }

    private long addressAt(int line) {
        long address = 0;
        for (int i = line; i < line + DIGITS; i++) {
            address = address << 4 | ((lines[i] & 0xf) + (lines[i] > '9' ? 9 : 0));
        }
        return address;
    }

    /** The kernel hides addresses by printing zeros. */
    boolean isHidden() {
        return lowest == 0 && highest == 0;
    }

    /** Whether it may have a symbol between these two addresses. */
    boolean overlaps(long from, long to) {
        return highest >= from && lowest <= to;
    }

    /** The highest address of a symbol at or below {@code pc}, or else the least long. */
    long floor(long pc) {
        if (isSorted()) {
            int after = firstLineAbove(pc);
            return after == 0 ? Long.MIN_VALUE : addressAt(lineAround(lines, after - 1));
        }
        long floor = Long.MIN_VALUE;
        for (int line = 0; line < lines.length; line = nextLine(lines, line)) {
            long address = addressAt(line);
            floor = address <= pc && address > floor ? address : floor;
        }
        return floor;
    }

    private int firstLineAbove(long address) {
        int low = 0;
        for (int high = lines.length; low < high; ) {
            int middle = lineAround(lines, (low + high) >>> 1);
            if (addressAt(middle) <= address) {
                low = nextLine(lines, middle);
            } else {
                high = middle;
            }
        }
        return low;
    }

    void addNamesAt(long address, List<String> names) {
        if (!overlaps(address, address)) {
            return;
        }
        for (int line = isSorted() ? firstLineAbove(address - 1) : 0;
                line < lines.length;
                line = nextLine(lines, line)) {
            if (addressAt(line) == address) {
                String name =
                        new String(lines, line + NAME, nextLine(lines, line) - 1 - line - NAME, StandardCharsets.UTF_8);
                names.add(name.indexOf('\t') < 0 ? name : name.substring(0, name.indexOf('\t')));
            } else if (isSorted()) {
                return;
            }
        }
    }
}
