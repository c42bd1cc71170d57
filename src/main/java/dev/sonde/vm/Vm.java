package dev.sonde.vm;

import dev.sonde.core.EngineKind;
import dev.sonde.core.Observer;
import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.model.Flaw;
import dev.sonde.vm.hotspot.HotSpot;
import dev.sonde.vm.openj9.OpenJ9;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What differs between VMs. Its counterpart in the native core is {@code vm_operations}. */
public interface Vm {
    /** Any VM that is not OpenJ9 is tried as a HotSpot, whose checks say if it is none. */
    static Vm running() {
        return OpenJ9.IS_RUNNING ? OpenJ9.VM : HotSpot.VM;
    }

    // ---- Taking stacks ----

    /** Describes the VM to the core, and checks what that then reads. Once in a process. */
    StackWalkers attach(JdkInternals internals, Session session);

    /** Whether this engine's samples have native frames. */
    boolean walksNativeFrames(EngineKind engine);

    /** Whether this engine's samples hold method ids, which go stale, and may end early without saying so. */
    boolean writesMethodIds(EngineKind engine);

    /** Whether the core itself asks for a stack that the handler could not walk, on a thread that Java lends it. */
    boolean retakesInCore();

    boolean seesKernelFrames();

    /** Whether {@link Thread#getStackTrace} is safe on a thread that is running. */
    boolean hasSafeStackTraces();

    // ---- Without the native core, where native access is granted ----

    /** Has the JIT note from now on which inlined method each instruction belongs to. */
    void turnOnDebugInformationWithoutCore() throws UnknownVmException;

    /** Only after that has worked, and on a platform thread of Sonde's. */
    JdkInternals internalsWithoutCore() throws UnknownVmException;

    // ---- Reading samples ----

    Thread.State stateOf(SampleView sample);

    LineTable linesOf(RawMethod method, Session session);

    /** That of compiled code without debug information between its safepoints. Only old code can be compiled again. */
    Flaw flawOfCoarseCode();

    /** The name of the stub routine at this pc, given that of the blob around it. */
    String nameOfStub(long pc, String blob, ToLongFunction<String> vmSymbols);

    // ---- Wall time and lock waits ----

    /** Whether the core chooses the platform threads for a tick itself. */
    boolean listsPlatformThreads();

    /** Whether the core can find and observe the owner of a lock. */
    boolean findsLockOwners();

    LockFilter lockFilter(JdkInternals internals, Observer observer) throws UnknownVmException;

    // ---- Allocations ----

    /** Whether the distances between samples are exponential, and the object that is due is the one reported. */
    boolean samplesAllocationsAtRandom();

    /** Whether it passes over too many arrays of about the interval's size. */
    boolean missesArrays();

    /** Why the VM may withhold allocation sampling, and the fix, in whole sentences. */
    String whyNoAllocationSamples();

    // ---- JVMTI, inspection and attaching ----

    /** Whether a JVMTI environment slows virtual threads' yields for good. */
    boolean isSlowedByJvmti();

    LocalsSupport localsSupport(JdkInternals internals);

    /** Why this thread's variables must not be read, in whole sentences; or null if they may. */
    @Nullable
    String whyNotInspect(Thread thread);

    /** Whether only one agent at a time may suspend threads. */
    boolean hasExclusiveSuspension();

    /** Whether this JDK's attach API reaches a HotSpot. */
    boolean attachesToHotSpot();
}
