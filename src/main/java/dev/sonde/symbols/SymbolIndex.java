package dev.sonde.symbols;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * Finds the symbols of a range of code by address. One pass over the table chains them by kilobyte. Few kilobytes are
 * ever asked for, so a sort, and the JIT's work on it, would be wasted.
 */
final class SymbolIndex {
    private static final int BUCKET_BITS = 10;
    private static final int MAX_SPAN = 1 << 30;
    private static final int WORDS = SymbolTable.ENTRY_BYTES / Long.BYTES;
    private static final int BATCH = Cursor.SCAN / SymbolTable.ENTRY_BYTES;

    private final long from;
    private final int span;

    /** These two hold one more than a symbol's index, or 0 at the end of a chain. */
    private final int[] firstInBucket;

    private int[] next = new int[0];
    private int[] offsets = new int[0];

    /** Takes the symbols from one address up to another. */
    SymbolIndex(SymbolTable table, long from, long to) throws IOException {
        this.from = from;
        span = Math.clamp(to - from, 0, MAX_SPAN);
        firstInBucket = new int[(span >> BUCKET_BITS) + 1];
        byte[] bytes = new byte[BATCH * SymbolTable.ENTRY_BYTES];
        LongBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        long[] words = new long[BATCH * WORDS];
        try (RandomAccessFile file = table.source().open()) {
            for (int done = 0; done < table.count(); done += BATCH) {
                int count = read(file, table, done, bytes);
                if (count == 0) {
                    break;
                }
                view.get(0, words);
                makeRoom(done + count, (int) table.count());
                add(words, done, count);
            }
        }
    }

    /** Returns how many entries there were. Those before any damage are good. */
    private static int read(RandomAccessFile file, SymbolTable table, int first, byte[] bytes) {
        try {
            file.seek(table.entries() + (long) first * SymbolTable.ENTRY_BYTES);
            return Math.clamp(table.count() - first, 0, Math.max(0, file.read(bytes)) / SymbolTable.ENTRY_BYTES);
        } catch (IOException _) {
            return 0;
        }
    }

    /** The count that a file claims is believed only so far. */
    private void makeRoom(int needed, int claimed) {
        if (needed > next.length) {
            int length = Math.min(claimed, Math.max(1 << 17, 2 * needed));
            next = Arrays.copyOf(next, length);
            offsets = Arrays.copyOf(offsets, length);
        }
    }

    private void add(long[] words, int first, int count) {
        for (int i = 0; i < count; i++) {
            long offset = words[i * WORDS + 1] - from;
            if (offset >= 0 && offset < span && SymbolTable.mayBeCode((int) (words[i * WORDS] >>> Integer.SIZE))) {
                int bucket = (int) offset >> BUCKET_BITS;
                offsets[first + i] = (int) offset;
                next[first + i] = firstInBucket[bucket];
                firstInBucket[bucket] = first + i + 1;
            }
        }
    }

    long address(int symbol) {
        return from + offsets[symbol];
    }

    /** The last symbol at or below an address in the range, or -1. Those at one address go by their index. */
    int floor(long address) {
        long offset = address - from;
        return offset < 0 || offset >= span ? -1 : lastBelow((offset + 1) << Integer.SIZE);
    }

    /** The symbol before this one in that order, or -1. */
    int before(int symbol) {
        return lastBelow((long) offsets[symbol] << Integer.SIZE | symbol);
    }

    /** @param bound an offset in the upper half, and an index in the lower */
    private int lastBelow(long bound) {
        long last = -1;
        for (int bucket = (int) (bound >> (Integer.SIZE + BUCKET_BITS)); bucket >= 0 && last < 0; bucket--) {
            for (int link = firstInBucket[bucket]; link != 0; link = next[link - 1]) {
                long key = (long) offsets[link - 1] << Integer.SIZE | (link - 1);
                last = key < bound && key > last ? key : last;
            }
        }
        return (int) last;
    }
}
