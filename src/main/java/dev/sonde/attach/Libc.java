package dev.sonde.attach;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** The system's functions that attaching needs and Java lacks, on a 64-bit Linux. */
final class Libc {
    private Libc() {}

    /** Calls a function of up to three integers or addresses. */
    static int call(String name, long first, long second, long third) throws IOException {
        try {
            Linker linker = Linker.nativeLinker();
            MethodHandle function = linker.downcallHandle(
                    linker.defaultLookup().find(name).orElseThrow(),
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
            return (int) function.invokeExact(first, second, third);
        } catch (IllegalCallerException e) {
            throw new IOException("this command is denied native access. Start it with java -jar sonde.jar", e);
        } catch (Throwable e) {
            throw new IOException("this command cannot call " + name + " (" + e + ')', e);
        }
    }
}
