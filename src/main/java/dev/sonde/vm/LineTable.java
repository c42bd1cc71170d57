package dev.sonde.vm;

import java.nio.ByteBuffer;

/** A method's source lines by bytecode index. It stays encoded: most methods are asked for a line or two. */
public final class LineTable {
    private static final int LONG_FORM = 0xFF;

    private final ByteBuffer table;
    private final boolean compressed;

    private LineTable(ByteBuffer table, boolean compressed) {
        this.table = table;
        this.compressed = compressed;
    }

    /** HotSpot's own form: steps in index and line, in one byte where they fit. */
    public static LineTable compressed(ByteBuffer table) {
        return new LineTable(table, true);
    }

    /** Pairs of 32-bit index and line. */
    public static LineTable plain(ByteBuffer table) {
        return new LineTable(table, false);
    }

    /** The line of the last entry at or before the index, or -1. Entries may come in any order. */
    public int lineAt(int bytecodeIndex) {
        table.rewind();
        int bestStart = -1;
        int bestLine = -1;
        int start = 0;
        int line = 0;
        while (table.hasRemaining() && bestStart != bytecodeIndex) {
            if (compressed) {
                int steps = table.get() & 0xFF;
                start += steps == LONG_FORM ? signedNumber() : steps >> 3;
                line += steps == LONG_FORM ? signedNumber() : steps & 7;
            } else {
                start = table.getInt();
                line = table.getInt();
            }
            if (start <= bytecodeIndex && start >= bestStart) {
                bestStart = start;
                bestLine = line;
            }
        }
        return bestLine;
    }

    /** The VM's UNSIGNED5, with the sign in the lowest bit. */
    private int signedNumber() {
        int sum = 0;
        for (int shift = 0; shift <= 24 && table.hasRemaining(); shift += 6) {
            int digit = table.get() & 0xFF;
            sum += (digit - 1) << shift;
            if (digit < 192) {
                break;
            }
        }
        return (sum >>> 1) ^ -(sum & 1);
    }
}
