package dev.sonde.symbols;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads the text symbols of /proc/kallsyms, whose lines are {@code address type name[<tab>module]}. */
final class Kallsyms {
    private static final int TYPE = 17;
    private static final int NAME = 19;
    private static final int MAX_BLOCKS = 4096;

    private Kallsyms() {}

    /** Empty if the file cannot be read or hides its addresses. */
    static List<KernelBlock> read(String file) {
        List<KernelBlock> blocks = new ArrayList<>();
        KernelBlock.Writer out = new KernelBlock.Writer(blocks);
        byte[] text = new byte[Cursor.SCAN];
        try (InputStream in = new FileInputStream(file)) {
            int kept = 0;
            for (int count; blocks.size() < MAX_BLOCKS && (count = in.read(text, kept, text.length - kept)) > 0; ) {
                int filled = kept + count;
                int line = 0;
                for (int end; (end = lineEnd(text, line, filled)) < filled; line = end + 1) {
                    if (!add(text, line, end, out)) {
                        return List.of();
                    }
                }
                kept = filled - line;
                System.arraycopy(text, line, text, 0, kept);
            }
        } catch (IOException _) {
            return List.of();
        }
        out.flush();
        return blocks;
    }

    private static int lineEnd(byte[] text, int from, int to) {
        int end = from;
        while (end < to && text[end] != '\n') {
            end++;
        }
        return end;
    }

    /** False if addresses are hidden, which the kernel does by printing zeros. */
    private static boolean add(byte[] text, int line, int end, KernelBlock.Writer out) {
        int name = line + NAME;
        if (name >= end || !isText(text[line + TYPE]) || isPadding(text, name, end)) {
            return true;
        }
        long address = 0;
        for (int i = line; i < line + 16; i++) {
            address = address << 4 | ((text[i] & 0xf) + (text[i] > '9' ? 9 : 0));
        }
        int length = 0;
        while (name + length < end && length < KernelBlock.MAX_NAME && text[name + length] != '\t') {
            length++;
        }
        out.add(address, text, name, length);
        return address != 0;
    }

    private static boolean isText(byte type) {
        return type == 't' || type == 'T' || type == 'w' || type == 'W';
    }

    /** Some kernels have such a symbol for the bytes before each function. */
    private static boolean isPadding(byte[] text, int name, int end) {
        return startsWith(text, name, end, "__pfx_") || startsWith(text, name, end, "__cfi_");
    }

    private static boolean startsWith(byte[] text, int from, int to, String prefix) {
        for (int i = 0; i < prefix.length(); i++) {
            if (from + i == to || text[from + i] != prefix.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
