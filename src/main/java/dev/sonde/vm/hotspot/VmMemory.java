package dev.sonde.vm.hotspot;

import dev.sonde.core.Core;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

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
        private final byte[] bytes = new byte[96];

        Texts(long inside) {
            start = Math.max(0, inside - (1 << 30));
            library = VmMemory.at(start, Integer.MAX_VALUE - PAGE);
        }

        boolean reaches(long address) {
            return address > start && address - start < library.limit();
        }

        String at(long address) {
            int size = Math.min(bytes.length, PAGE - (int) (address % PAGE));
            library.get((int) (address - start), bytes, 0, size);
            int length = 0;
            while (length < size && bytes[length] != 0) {
                length++;
            }
            String text = new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
            return length < size ? text : text.concat(at(address + size));
        }
    }
}
