package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_library;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The unwind tables that the walker has been given. They outlast a {@link Session}, since they are slow to make. A
 * handler may still be reading one that is freed: that costs its native frames, and nothing worse. They come from
 * {@code malloc}, so that the core's next owner can free them when this class loader is gone.
 */
public final class UnwindTables {
    private record Table(long end, MemorySegment rows) {}

    private final Map<Long, Table> byStart = new LinkedHashMap<>();
    private boolean published;

    /** Adds the table of the code from {@code start} to {@code end}, in the layout that {@code sonde.h} gives. */
    public synchronized void add(long start, long end, long[] rows) {
        remove(start);
        if (byStart.size() < sonde_h.SONDE_MAX_LIBRARIES()) {
            byStart.put(start, new Table(end, Libc.copyOf(rows)));
            publish();
        }
    }

    public synchronized void remove(long start) {
        Table table = byStart.remove(start);
        if (table != null) {
            publish();
            Libc.free(table.rows.address());
        }
    }

    private void publish() {
        int size = word(sonde_library.sizeof());
        long[] list = new long[(byStart.size() + 1) * size];
        int at = 0;
        for (Map.Entry<Long, Table> entry : byStart.entrySet()) {
            Table table = entry.getValue();
            list[at + word(sonde_library.start$offset())] = entry.getKey();
            list[at + word(sonde_library.end$offset())] = table.end;
            list[at + word(sonde_library.rows$offset())] = table.rows.address();
            list[at + word(sonde_library.row_count$offset())] = word(table.rows.byteSize());
            at += size;
        }
        long earlier = sonde_h.sonde_use_libraries(Libc.copyOf(list).address());
        if (!published && earlier != 0) {
            freeTablesIn(earlier);
        }
        published = true;
        Libc.free(earlier);
    }

    private static void freeTablesIn(long list) {
        MemorySegment entries = MemorySegment.ofAddress(list).reinterpret(Long.MAX_VALUE);
        for (long at = 0; entries.get(ValueLayout.JAVA_LONG, at + sonde_library.start$offset()) != 0; ) {
            Libc.free(entries.get(ValueLayout.JAVA_LONG, at + sonde_library.rows$offset()));
            at += sonde_library.sizeof();
        }
    }

    private static int word(long bytes) {
        return (int) (bytes / Long.BYTES);
    }
}
