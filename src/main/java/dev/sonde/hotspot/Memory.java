package dev.sonde.hotspot;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Reads the VM's static data, which lives as long as the VM. Anything that the VM may free is the core's to read. */
final class Memory {
    /** No mapping is smaller, so the rest of a page that holds one good byte can be read too. */
    private static final int PAGE = 4096;

    private Memory() {}

    static ByteBuffer at(long address, int size) {
        return MemorySegment.ofAddress(address).reinterpret(size).asByteBuffer().order(ByteOrder.nativeOrder());
    }

    static long word(long address) {
        return at(address, Long.BYTES).getLong(0);
    }

    static int integer(long address) {
        return at(address, Integer.BYTES).getInt(0);
    }

    /** A C string in ASCII. */
    static String text(long address) {
        byte[] bytes = new byte[Math.min(64, PAGE - (int) (address % PAGE))];
        at(address, bytes.length).get(bytes);
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        int end = text.indexOf(0);
        return end >= 0 ? text.substring(0, end) : text.concat(text(address + bytes.length));
    }
}
