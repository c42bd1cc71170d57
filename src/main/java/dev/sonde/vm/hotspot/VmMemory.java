package dev.sonde.vm.hotspot;

import dev.sonde.core.Core;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads the VM's static data, which lives as long as the VM. */
final class VmMemory {
    private VmMemory() {}

    static ByteBuffer at(long address, int size) {
        return MemorySegment.ofAddress(address).reinterpret(size).asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** 0 if it cannot be read, since the address may come from a table that is wrong. */
    static long word(long address) {
        return Core.peek(address);
    }

    static int integer(long address) {
        return (int) Core.peek(address);
    }

    /** Reads the C strings of one library through one view, since making a view costs more than reading a name. */
    static final class Texts {
        /** No mapping is smaller, so the rest of a page that holds one good byte can be read too. */
        private static final int PAGE = 4096;

        private final long start;
        private final ByteBuffer library;

        Texts(long inside) {
            start = Math.max(0, inside - (1 << 30));
            library = VmMemory.at(start, Integer.MAX_VALUE - PAGE);
        }

        boolean reaches(long address) {
            return address > start && address - start < library.limit();
        }

        /** Up to eight, with the first lowest. */
        long firstBytes(long address) {
            if (address % PAGE > PAGE - Long.BYTES) {
                return firstBytesOneByOne(address);
            }
            long bytes = library.getLong((int) (address - start));
            long zeros = (bytes - 0x0101010101010101L) & ~bytes & 0x8080808080808080L;
            return bytes & ((zeros & -zeros) - 1);
        }

        private long firstBytesOneByOne(long address) {
            long bytes = 0;
            for (int i = 0; i < Long.BYTES && byteAt(address + i) != 0; i++) {
                bytes |= (byteAt(address + i) & 0xFFL) << (i * Byte.SIZE);
            }
            return bytes;
        }

        /** The same for ASCII text. */
        static long firstBytes(String text) {
            long bytes = 0;
            for (int i = 0; i < Long.BYTES && i < text.length(); i++) {
                bytes |= (long) text.charAt(i) << (i * Byte.SIZE);
            }
            return bytes;
        }

        boolean is(long address, String ascii) {
            byte[] wanted = ascii.concat("\0").getBytes(StandardCharsets.ISO_8859_1);
            byte[] found = new byte[wanted.length];
            int onPage = Math.min(found.length, PAGE - (int) (address % PAGE));
            library.get((int) (address - start), found, 0, onPage);
            // The next page is there if the string goes on into it.
            if (onPage < found.length && Arrays.equals(found, 0, onPage, wanted, 0, onPage)) {
                library.get((int) (address - start), found);
            }
            return Arrays.equals(found, wanted);
        }

        private byte byteAt(long address) {
            return library.get((int) (address - start));
        }
    }
}
