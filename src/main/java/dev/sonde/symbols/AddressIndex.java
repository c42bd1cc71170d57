package dev.sonde.symbols;

import java.util.Arrays;

/** An int for each of some addresses in a range of under 2 GB. It is filled, then sorted, then searched. */
final class AddressIndex {
    private static final int MAX_ENTRIES = 1 << 20;
    /** A count that a file claims is believed only so far. */
    private static final int MAX_EXPECTED = 1 << 17;

    private static final int DIGIT_BITS = 9;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private final long from;
    private final long span;
    /** The address less {@code from} in the upper half, and the value in the lower. */
    private long[] entries;

    private int size;
    private boolean sorted = true;

    AddressIndex(long from, long to, long expected) {
        this.from = from;
        this.span = Math.min(to - from, Integer.MAX_VALUE);
        this.entries = new long[Math.clamp(expected, 16, MAX_EXPECTED)];
    }

    /** Ignores an address outside the range. */
    void add(long address, int value) {
        long offset = address - from;
        if (offset < 0 || offset >= span || size == MAX_ENTRIES) {
            return;
        }
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, Math.min(2 * size, MAX_ENTRIES));
        }
        long entry = offset << 32 | (value & 0xffff_ffffL);
        sorted &= size == 0 || entry >= entries[size - 1];
        entries[size++] = entry;
    }

    /** A radix sort, because a cold {@link Arrays#sort} costs the JIT several times as much. */
    void sort() {
        if (sorted) {
            return;
        }
        long[] spare = new long[size];
        for (int shift = 0; span >> shift != 0; shift += DIGIT_BITS) {
            sortByDigit(32 + shift, spare);
            long[] result = spare;
            spare = entries;
            entries = result;
        }
    }

    private void sortByDigit(int shift, long[] result) {
        int[] next = new int[DIGITS + 1];
        for (int i = 0; i < size; i++) {
            next[digit(i, shift) + 1]++;
        }
        for (int digit = 0; digit < DIGITS; digit++) {
            next[digit + 1] += next[digit];
        }
        for (int i = 0; i < size; i++) {
            result[next[digit(i, shift)]++] = entries[i];
        }
    }

    private int digit(int i, int shift) {
        return (int) (entries[i] >>> shift) & (DIGITS - 1);
    }

    int size() {
        return size;
    }

    long address(int i) {
        return from + (entries[i] >>> 32);
    }

    int value(int i) {
        return (int) entries[i];
    }

    /** The last entry at or below an address in the range, or -1. */
    int floor(long address) {
        long offset = address - from;
        if (offset < 0 || offset >= span) {
            return -1;
        }
        int found = Arrays.binarySearch(entries, 0, size, offset << 32 | 0xffff_ffffL);
        return found >= 0 ? found : -found - 2;
    }
}
