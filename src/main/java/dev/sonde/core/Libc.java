package dev.sonde.core;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Memory that no arena owns. Both functions are linked in the shape of the core's own, which costs least. */
final class Libc {
    private static final MethodHandle MALLOC = link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = link("free", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));

    private Libc() {}

    static MethodHandle link(String name, FunctionDescriptor shape, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().find(name).orElseThrow(), shape, options);
    }

    static MemorySegment copyOf(long[] words) {
        long size = (long) words.length * Long.BYTES;
        long address = call(MALLOC, Math.max(size, 1));
        if (address == 0) {
            throw new OutOfMemoryError("no native memory for " + size + " bytes");
        }
        return MemorySegment.ofAddress(address).reinterpret(size).copyFrom(MemorySegment.ofArray(words));
    }

    static void free(long address) {
        var _ = call(FREE, address);
    }

    private static long call(MethodHandle function, long argument) {
        try {
            return (long) function.invokeExact(argument);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
