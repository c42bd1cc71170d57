package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_library;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The unwind tables that the walker has been given. They outlast a {@link Session}, since they are slow to make. A
 * handler may still be reading one that is freed: that costs its native frames, and nothing worse.
 */
public final class UnwindTables {
    private record Table(long end, Arena arena, MemorySegment rows) {}

    private final Map<Long, Table> byStart = new LinkedHashMap<>();
    private Arena listArena = Arena.ofShared();

    /** Adds the table of the code from {@code start} to {@code end}, in the layout that {@code sonde.h} gives. */
    public synchronized void add(long start, long end, long[] rows) {
        remove(start);
        if (byStart.size() < sonde_h.SONDE_MAX_LIBRARIES()) {
            Arena arena = Arena.ofShared();
            byStart.put(start, new Table(end, arena, copy(rows, arena)));
            publish();
        }
    }

    public synchronized void remove(long start) {
        Table table = byStart.remove(start);
        if (table != null) {
            publish();
            table.arena.close();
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
        Arena earlier = listArena;
        listArena = Arena.ofShared();
        sonde_h.sonde_use_libraries(copy(list, listArena).address());
        earlier.close();
    }

    private static int word(long bytes) {
        return (int) (bytes / Long.BYTES);
    }

    private static MemorySegment copy(long[] words, Arena arena) {
        return arena.allocate((long) words.length * Long.BYTES, Long.BYTES).copyFrom(MemorySegment.ofArray(words));
    }
}
