package dev.sonde.attach;

import dev.sonde.io.Windows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Reads the counters that HotSpot publishes in {@code hsperfdata_USER/PID}. The JVM does not notice. */
final class PerfData {
    static final String FOLDER = "hsperfdata_";

    private static final int MAGIC = 0xCAFEC0C0;
    private static final int LARGEST = 2 << 20;

    /** On Windows the JVM has its command line in the system's code page. */
    private static final Charset TEXT = Windows.isRunning()
            ? Charset.forName(System.getProperty("native.encoding"), StandardCharsets.UTF_8)
            : StandardCharsets.UTF_8;

    // In the file's header.
    private static final int BYTE_ORDER = 4;
    private static final int FIRST_ENTRY = 24;
    private static final int ENTRIES = 28;

    // In an entry, which begins with its length.
    private static final int NAME = 4;
    private static final int ELEMENTS = 8;
    private static final int TYPE = 12;
    private static final int VALUE = 16;

    private PerfData() {}

    /** The counters by name, as far as they can be read. */
    static Map<String, String> read(Path file) {
        Map<String, String> counters = new HashMap<>();
        if (!Files.isRegularFile(file)) {
            return counters;
        }
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(LARGEST));
            if (bytes.getInt(0) == MAGIC) {
                bytes.order(bytes.get(BYTE_ORDER) == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
                int at = bytes.getInt(FIRST_ENTRY);
                for (int left = bytes.getInt(ENTRIES); left > 0 && bytes.getInt(at) > VALUE; left--) {
                    ByteBuffer entry = bytes.slice(at, bytes.getInt(at)).order(bytes.order());
                    counters.put(text(entry, entry.getInt(NAME)), value(entry));
                    at += entry.limit();
                }
            }
        } catch (IOException | IndexOutOfBoundsException _) {
            // The JVM is starting or ending.
        }
        return counters;
    }

    private static String value(ByteBuffer entry) {
        int at = entry.getInt(VALUE);
        boolean number = entry.get(TYPE) == 'J' && entry.getInt(ELEMENTS) == 0;
        return number ? Long.toString(entry.getLong(at)) : text(entry, at);
    }

    private static String text(ByteBuffer entry, int start) {
        int end = start;
        while (end < entry.limit() && entry.get(end) != 0) {
            end++;
        }
        return TEXT.decode(entry.slice(start, end - start)).toString();
    }
}
