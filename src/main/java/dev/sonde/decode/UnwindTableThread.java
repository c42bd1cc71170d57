package dev.sonde.decode;

import dev.sonde.core.UnwindTables;
import dev.sonde.symbols.Libraries;
import dev.sonde.symbols.Library;
import dev.sonde.thread.ProfilerThread;
import java.util.List;

/** Makes the unwind tables of some libraries. That takes long enough for the ring to fill, so its reader does not. */
final class UnwindTableThread extends ProfilerThread {
    private final UnwindTables tables;
    private final List<Long> addresses;

    /** @param addresses one in the code of each library */
    UnwindTableThread(UnwindTables tables, List<Long> addresses) {
        super("unwind");
        this.tables = tables;
        this.addresses = addresses;
    }

    @Override
    protected void work() {
        Libraries libraries = new Libraries();
        libraries.refresh();
        for (long address : addresses) {
            Library library = libraries.at(address);
            if (library != null) {
                tables.add(library.start(), library.end(), library.unwindTable());
            }
        }
    }
}
