package dev.sonde.vm.hotspot;

import java.nio.ByteBuffer;

/**
 * One of the VM's static tables, whose rows hold the address of a name. It has a thousand rows, of which a few dozen
 * are wanted, so it is indexed by the first eight bytes of each name, and makes no string of the others.
 */
final class NamedRows {
    static final int MAX_ROWS = 20_000;
    private static final int BUCKET_BITS = 9;

    private final VmMemory.Texts texts;
    private final ByteBuffer table;
    private final int stride;
    private final int nameColumn;

    /** These two hold one more than a row's number, or 0 at the end of a chain. */
    private final short[] lastInBucket = new short[1 << BUCKET_BITS];

    private final short[] earlier;

    /** The table ends at a row without a name, or after so many. */
    NamedRows(VmMemory.Texts texts, long address, int maxRows, int stride, int nameColumn) {
        this.texts = texts;
        this.stride = stride;
        this.nameColumn = nameColumn;
        table = VmMemory.at(address, maxRows * stride);
        earlier = new short[maxRows];
        for (int row = 0; row < maxRows; row++) {
            long name = word(row, nameColumn);
            if (name == 0) {
                break;
            }
            int bucket = bucketOf(texts.firstBytes(name));
            earlier[row] = lastInBucket[bucket];
            lastInBucket[bucket] = (short) (row + 1);
        }
    }

    private static int bucketOf(long firstBytes) {
        return (int) ((firstBytes * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - BUCKET_BITS));
    }

    /** The last row of this name, or -1. */
    int find(String name) {
        return search(lastInBucket[bucketOf(VmMemory.Texts.firstBytes(name))], name);
    }

    /** The one before it with the same name, or -1. */
    int findBefore(int row, String name) {
        return search(earlier[row], name);
    }

    private int search(int first, String name) {
        int link = first;
        while (link != 0 && !holds(link - 1, nameColumn, name)) {
            link = earlier[link - 1];
        }
        return link - 1;
    }

    boolean holds(int row, int column, String text) {
        return texts.is(word(row, column), text);
    }

    long word(int row, int column) {
        return table.getLong(row * stride + column);
    }

    int integer(int row, int column) {
        return table.getInt(row * stride + column);
    }
}
