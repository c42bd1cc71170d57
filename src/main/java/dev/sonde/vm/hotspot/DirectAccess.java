package dev.sonde.vm.hotspot;

import dev.sonde.vm.UnknownVmException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Optional;

/** Reaches the running VM through the Foreign Function API alone, on any system. Its reads have no guard. */
final class DirectAccess implements VmAccess {
    private final SymbolLookup library;

    DirectAccess() throws UnknownVmException {
        if (ValueLayout.ADDRESS.byteSize() != Long.BYTES || ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            throw new UnknownVmException("its addresses are not little-endian words of 64 bits");
        }
        if (!System.getProperty("java.vm.name", "").contains("Server VM")) {
            throw new UnknownVmException("it is not HotSpot's server VM");
        }
        // The system hands back the library that it has loaded from there.
        String folder = System.getProperty("os.name", "").startsWith("Windows") ? "bin" : "lib";
        Path file = Path.of(System.getProperty("java.home"), folder, "server", System.mapLibraryName("jvm"));
        try {
            library = SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new UnknownVmException("its library is not " + file, e);
        }
    }

    @Override
    public long symbol(String name) {
        Optional<MemorySegment> found = library.find(name);
        return found.isPresent() ? found.get().address() : 0;
    }

    @Override
    public long word(long address) {
        return address == 0 ? 0 : VmMemory.at(address, Long.BYTES).getLong(0);
    }
}
