package dev.sonde.symbols;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Some of the kernel's symbols, in the order listed, each packed as its difference from the one before:
 * the step in address (zigzag, seven bits a byte), how many bytes of the name are shared, how many are
 * not, and those.
 */
final class KernelBlock {
    static final int MAX_NAME = 255;

    private static final int SYMBOLS = 128;
    private static final int MAX_ENTRY = 10 + 2 + MAX_NAME;

    private final byte[] packed;
    private final long lowest;
    private final long highest;

    private KernelBlock(byte[] packed, long lowest, long highest) {
        this.packed = packed;
        this.lowest = lowest;
        this.highest = highest;
    }

    /** The highest address of a symbol at or below {@code pc}, or else the least long. */
    long floor(long pc) {
        if (pc >= highest || pc < lowest) {
            return pc < lowest ? Long.MIN_VALUE : highest;
        }
        long floor = Long.MIN_VALUE;
        for (Reader in = new Reader(packed); in.next(); ) {
            floor = in.address <= pc ? Math.max(floor, in.address) : floor;
        }
        return floor;
    }

    void addNamesAt(long address, List<String> names) {
        if (address < lowest || address > highest) {
            return;
        }
        for (Reader in = new Reader(packed); in.next(); ) {
            if (in.address == address) {
                names.add(new String(in.name, 0, in.length, StandardCharsets.UTF_8));
            }
        }
    }

    private static final class Reader {
        private final byte[] packed;
        private final byte[] name = new byte[MAX_NAME];
        private int length;
        private long address;
        private int at;

        Reader(byte[] packed) {
            this.packed = packed;
        }

        boolean next() {
            if (at == packed.length) {
                return false;
            }
            long zigzag = 0;
            int shift = 0;
            do {
                zigzag |= (packed[at] & 0x7fL) << shift;
                shift += 7;
            } while (packed[at++] < 0);
            address += (zigzag >>> 1) ^ -(zigzag & 1);
            int shared = packed[at++] & 0xff;
            int own = packed[at++] & 0xff;
            System.arraycopy(packed, at, name, shared, own);
            at += own;
            length = shared + own;
            return true;
        }
    }

    /** Packs symbols, and adds each block to a list as it fills. */
    static final class Writer {
        private final List<KernelBlock> blocks;
        private final byte[] packed = new byte[SYMBOLS * MAX_ENTRY];
        private final byte[] lastName = new byte[MAX_NAME];
        private int lastLength;
        private long lastAddress;
        private int at;
        private int count;
        private long lowest;
        private long highest;

        Writer(List<KernelBlock> blocks) {
            this.blocks = blocks;
        }

        void add(long address, byte[] text, int name, int length) {
            long step = address - lastAddress;
            long zigzag = (step << 1) ^ (step >> 63);
            for (; (zigzag & ~0x7fL) != 0; zigzag >>>= 7) {
                packed[at++] = (byte) (zigzag | 0x80);
            }
            packed[at++] = (byte) zigzag;
            int shared = 0;
            while (shared < length && shared < lastLength && text[name + shared] == lastName[shared]) {
                shared++;
            }
            packed[at++] = (byte) shared;
            packed[at++] = (byte) (length - shared);
            System.arraycopy(text, name + shared, packed, at, length - shared);
            at += length - shared;
            System.arraycopy(text, name, lastName, 0, length);
            lastLength = length;
            lastAddress = address;
            lowest = count == 0 ? address : Math.min(lowest, address);
            highest = count == 0 ? address : Math.max(highest, address);
            if (++count == SYMBOLS) {
                flush();
            }
        }

        void flush() {
            if (count > 0) {
                blocks.add(new KernelBlock(Arrays.copyOf(packed, at), lowest, highest));
            }
            at = 0;
            count = 0;
            lastLength = 0;
            lastAddress = 0;
        }
    }
}
