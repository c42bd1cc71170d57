package dev.sonde.inspect;

import static java.lang.invoke.MethodType.methodType;

import dev.sonde.hotspot.LocalsSupport;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.stream.Stream;

/** Where OpenJ9's variables are unsafe to read, or cannot be believed. */
public final class OpenJ9Limits {
    /** Without it, compiled code gives zero for a variable that it no longer needs. */
    public static final String KEEP_VARIABLES = "-Xjit:disableOSR";

    static final String DOUBTFUL_ZERO = "On OpenJ9, 0, false and null may also stand for a variable that compiled code "
            + "no longer needs. Start the JVM with " + KEEP_VARIABLES + " to be sure.";
    static final String UNSAFE = "No variables: reading those of a carrier or of another virtual thread can crash "
            + "OpenJ9. Call Sonde.inspect on the virtual thread itself.";

    private OpenJ9Limits() {}

    /** OpenJ9 is always asked through JVMTI, whose answer tells whether it grants variables. */
    static LocalsSupport support(Lookup fullAccess) {
        return new LocalsSupport(true, !keepsVariables(fullAccess));
    }

    /** Of several such flags, the last counts. */
    private static boolean keepsVariables(Lookup fullAccess) {
        try {
            Class<?> vm = Class.forName("com.ibm.oti.vm.VM");
            String[] flags = (String[]) fullAccess
                    .findStatic(vm, "getVMArgs", methodType(String[].class))
                    .invokeExact();
            return Stream.of(flags)
                    .filter(flag -> flag.startsWith("-Xjit") || flag.equals("-Xint") || flag.equals("-Xnojit"))
                    .reduce("-Xjit", (_, later) -> later)
                    .matches("-Xint|-Xnojit|.*[:,]disableOSR(,.*)?");
        } catch (Throwable _) {
            return false;
        }
    }

    /** Seen on 0.51: JVMTI gives such a thread's variables to the wrong frames, and fails assertions as it walks. */
    static boolean isUnsafe(Thread thread) {
        return thread.threadId() != Thread.currentThread().threadId()
                && (thread.isVirtual() || thread.getClass().getName().equals("jdk.internal.misc.CarrierThread"));
    }
}
