package dev.sonde.vm.openj9;

import dev.sonde.thread.PlatformThreads;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LocalsSupport;
import dev.sonde.vm.LocalsSupport.Doubt;
import dev.sonde.vm.UnknownVmException;
import java.util.List;

/** Where OpenJ9's variables are unsafe to read, or cannot be believed. */
final class InspectionLimits {

    static final String DOUBTFUL_ZERO = "On OpenJ9, 0, false and null may also stand for a variable that compiled code "
            + "no longer needs. Start the JVM with " + LocalsSupport.OPENJ9_FLAG + " to be sure.";
    static final String UNSAFE = "No variables: reading those of a carrier or of another virtual thread can crash "
            + "OpenJ9. Call Sonde.inspect on the virtual thread itself.";

    private InspectionLimits() {}

    /** OpenJ9 is always asked through JVMTI, whose answer tells whether it grants variables. */
    static LocalsSupport support(JdkInternals internals) {
        Doubt doubt =
                keepsVariables(internals) ? Doubt.NONE : new Doubt(List.of("null", "0", "0.0", "false"), DOUBTFUL_ZERO);
        return new LocalsSupport(true, doubt, doubt);
    }

    /** Of several such flags, the last counts. */
    private static boolean keepsVariables(JdkInternals internals) {
        try {
            return internals.vmOptions().stream()
                    .filter(flag -> flag.startsWith("-Xjit") || flag.equals("-Xint") || flag.equals("-Xnojit"))
                    .reduce("-Xjit", (_, later) -> later)
                    .matches("-Xint|-Xnojit|.*[:,]disableOSR(,.*)?");
        } catch (UnknownVmException _) {
            return false;
        }
    }

    /** Seen on 0.51: JVMTI gives such a thread's variables to the wrong frames, and fails assertions as it walks. */
    static boolean isUnsafe(Thread thread) {
        return thread.threadId() != Thread.currentThread().threadId()
                && (thread.isVirtual() || PlatformThreads.isCarrier(thread));
    }
}
