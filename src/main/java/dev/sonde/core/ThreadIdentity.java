package dev.sonde.core;

import dev.sonde.bindings.sonde_text;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a sample says of its thread, beyond the id. */
public record ThreadIdentity(String threadName, List<Long> tasks, Map<String, String> labels) {
    static ThreadIdentity read(ByteBuffer in) {
        String name = text(in);
        List<Long> tasks = new ArrayList<>();
        Map<String, String> labels = new HashMap<>();
        while (in.hasRemaining()) {
            long task = in.getLong();
            if (task != 0) {
                tasks.add(task);
            } else {
                // The innermost of a key comes first.
                labels.putIfAbsent(text(in), text(in));
            }
        }
        return new ThreadIdentity(name, List.copyOf(tasks), Map.copyOf(labels));
    }

    private static String text(ByteBuffer in) {
        int at = in.position();
        byte[] bytes = new byte[in.getInt(at + (int) sonde_text.size$offset())];
        boolean wide = in.getInt(at + (int) sonde_text.is_utf16$offset()) != 0;
        in.get(at + (int) sonde_text.sizeof(), bytes);
        in.position(at + (int) sonde_text.sizeof() + ((bytes.length + Long.BYTES - 1) & -Long.BYTES));
        return new String(bytes, wide ? StandardCharsets.UTF_16LE : StandardCharsets.ISO_8859_1);
    }
}
