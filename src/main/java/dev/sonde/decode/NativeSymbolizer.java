package dev.sonde.decode;

import dev.sonde.core.Core;
import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.symbols.Kernel;
import dev.sonde.symbols.Libraries;
import dev.sonde.symbols.Library;
import dev.sonde.vm.Vm;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Names native, kernel and stub frames. One serves the process, on whichever reader thread is current. */
public final class NativeSymbolizer implements ToLongFunction<String> {
    private static final Frame GAP = Frame.marker("unknown native frames");
    private static final Frame NO_LIBRARY = Frame.function("[unknown native code]", Kind.NATIVE);

    private final Libraries libraries = new Libraries();
    private @Nullable Kernel kernel;
    private long changes = -1;
    private int unloadings;

    Frame function(long pc) {
        if (pc == 0) {
            return GAP;
        }
        Library library = libraryAt(pc);
        return library == null ? NO_LIBRARY : Frame.function(library.symbolAt(pc), Kind.NATIVE);
    }

    Frame kernelFunction(long pc) {
        if (kernel == null) {
            kernel = new Kernel();
        }
        return Frame.function(kernel.symbolAt(pc), Kind.KERNEL);
    }

    /** The name of the stub at this pc, given that of its blob. */
    String stub(long pc, String blob) {
        return Vm.running().nameOfStub(pc, blob, this);
    }

    /** The address of a symbol in the VM's library, exported or not, or 0. */
    @Override
    public long applyAsLong(String symbol) {
        Library vm = libraryAt(Core.vmSymbol("JNI_GetCreatedJavaVMs"));
        return vm == null ? 0 : vm.addressOf(symbol);
    }

    private @Nullable Library libraryAt(long pc) {
        if (libraries.at(pc) == null) {
            refresh();
        }
        return libraries.at(pc);
    }

    /** Grows when an address may have come to mean something else. */
    public int unloadings() {
        return unloadings;
    }

    /** Whether a library has been unloaded since the last {@link #refresh}, which would forget its names. */
    public boolean knowsUnloadedLibrary() {
        return changes >= 0 && Core.libraryChanges() >>> Integer.SIZE != changes >>> Integer.SIZE;
    }

    /** Notes which libraries are loaded, and reads no symbols. */
    public void refresh() {
        long now = Core.libraryChanges();
        if (now != changes && libraries.refresh()) {
            unloadings++;
        }
        changes = now;
    }

    /** Must follow each batch of names. */
    public void closeFiles() {
        libraries.closeFiles();
    }
}
