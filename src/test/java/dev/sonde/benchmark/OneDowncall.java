package dev.sonde.benchmark;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** The least that any agent costs that calls C through the Foreign Function API. */
public final class OneDowncall {
    private OneDowncall() {}

    public static void premain(String options) throws Throwable {
        Linker linker = Linker.nativeLinker();
        var labs = linker.downcallHandle(
                linker.defaultLookup().find("labs").orElseThrow(), FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
        var _ = (long) labs.invokeExact(-1L);
    }
}
