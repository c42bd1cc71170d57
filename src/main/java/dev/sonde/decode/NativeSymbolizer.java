package dev.sonde.decode;

import dev.sonde.core.Core;
import dev.sonde.core.UnwindTables;
import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.symbols.Kernel;
import dev.sonde.symbols.Libraries;
import dev.sonde.symbols.Library;
import dev.sonde.vm.Vm;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Names native, kernel and stub frames, and keeps the walker supplied with the unwind tables of the libraries that
 * samples have met. One serves the process, on whichever engine thread is current.
 */
public final class NativeSymbolizer implements ToLongFunction<String> {
    private static final Frame GAP = Frame.marker("unknown native frames");
    private static final Frame NO_LIBRARY = Frame.function("[unknown native code]", Kind.NATIVE);

    private final Libraries libraries = new Libraries();
    private final Kernel kernel = new Kernel();
    private final UnwindTables tables = new UnwindTables();
    private final Set<Library> met = new HashSet<>();
    private final Queue<Long> awaitingTables = new ArrayDeque<>();
    private @Nullable UnwindTableThread maker;

    private long changes = -1;
    private int unloadings;
    private boolean begun;

    Frame function(long pc) {
        if (pc == 0) {
            return GAP;
        }
        Library library = meet(pc);
        return library == null ? NO_LIBRARY : Frame.function(library.symbolAt(pc), Kind.NATIVE);
    }

    Frame kernelFunction(long pc) {
        return Frame.function(kernel.symbolAt(pc), Kind.KERNEL);
    }

    /** The name of the stub at this pc, given that of its blob. */
    String stub(long pc, String blob) {
        return Vm.running().nameOfStub(pc, blob, this);
    }

    /** The address of a symbol in the VM's library, exported or not, or 0. */
    @Override
    public long applyAsLong(String symbol) {
        Library vm = meet(Core.vmSymbol("JNI_GetCreatedJavaVMs"));
        return vm == null ? 0 : vm.addressOf(symbol);
    }

    private @Nullable Library meet(long pc) {
        Library library = libraries.at(pc);
        if (library == null) {
            refresh();
            library = libraries.at(pc);
        }
        if (library != null && met.add(library)) {
            awaitingTables.add(library.start());
            if (begun) {
                makeTables();
            }
        }
        return library;
    }

    /** Grows when an address may have come to mean something else. */
    int unloadings() {
        return unloadings;
    }

    private void refresh() {
        long now = Core.libraryChanges();
        if (now != changes && libraries.refresh()) {
            unloadings++;
            for (Iterator<Library> known = met.iterator(); known.hasNext(); ) {
                Library library = known.next();
                if (!library.equals(libraries.at(library.start()))) {
                    known.remove();
                    awaitingTables.remove(library.start());
                    tables.remove(library.start());
                }
            }
        }
        changes = now;
    }

    /** Notices unloaded libraries, and has the tables made that are wanted. */
    public void work() {
        refresh();
        makeTables();
    }

    private void makeTables() {
        if (!awaitingTables.isEmpty() && (maker == null || !maker.isAlive())) {
            maker = new UnwindTableThread(tables, List.copyOf(awaitingTables));
            maker.start();
            awaitingTables.clear();
        }
    }

    public boolean hasBegun() {
        return begun;
    }

    /** Nearly every native stack passes through libc, which has no frame pointers, so it does not wait for a sample. */
    public void begin() {
        Core.linkAll();
        meet(Core.vmSymbol("clock_gettime"));
        for (Library library : libraries.all()) {
            if (library.name().equals("vdso")) {
                meet(library.start());
            }
        }
        begun = true;
        makeTables();
    }
}
