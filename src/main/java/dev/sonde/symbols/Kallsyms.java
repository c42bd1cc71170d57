package dev.sonde.symbols;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads /proc/kallsyms, whose lines are {@code address type name[<tab>[module]]}. Of a hundred thousand, a profile needs
 * a few, so it only keeps the lines of text symbols, and parses none.
 */
final class Kallsyms {
    private static final int MAX_BLOCKS = 2048;

    private Kallsyms() {}

    /** Empty if the file cannot be read or hides its addresses. */
    static List<KernelBlock> read(String file) {
        List<KernelBlock> blocks = new ArrayList<>();
        byte[] text = new byte[Cursor.SCAN];
        byte[] kept = new byte[Cursor.SCAN];
        try (InputStream in = new FileInputStream(file)) {
            int rest = 0;
            for (int count; blocks.size() < MAX_BLOCKS && (count = in.read(text, rest, text.length - rest)) > 0; ) {
                int filled = rest + count;
                int whole = KernelBlock.lineAround(text, filled);
                int size = keepFunctions(text, whole, kept);
                if (size > 0) {
                    blocks.add(new KernelBlock(Arrays.copyOf(kept, size)));
                    if (blocks.getLast().isHidden()) {
                        return List.of();
                    }
                }
                rest = filled - whole;
                System.arraycopy(text, whole, text, 0, rest);
            }
        } catch (IOException _) {
            return List.of();
        }
        return blocks;
    }

    /** Returns the size of the lines that it has copied. */
    private static int keepFunctions(byte[] text, int size, byte[] kept) {
        int done = 0;
        for (int line = 0; line + KernelBlock.NAME < size; ) {
            int next = KernelBlock.nextLine(text, line);
            if (isFunction(text, line, next)) {
                System.arraycopy(text, line, kept, done, next - line);
                done += next - line;
            }
            line = next;
        }
        return done;
    }

    /** Some kernels have a {@code __pfx_} or {@code __cfi_} symbol for the bytes before each function. */
    private static boolean isFunction(byte[] text, int line, int next) {
        int type = text[line + KernelBlock.TYPE] | 0x20;
        int name = line + KernelBlock.NAME;
        boolean isPadding = next - name > 6
                && text[name] == '_'
                && text[name + 1] == '_'
                && text[name + 3] == 'f'
                && text[name + 5] == '_'
                && ((text[name + 2] == 'p' && text[name + 4] == 'x')
                        || (text[name + 2] == 'c' && text[name + 4] == 'i'));
        return (type == 't' || type == 'w') && !isPadding;
    }
}
