package dev.sonde.vm.openj9;

import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.core.Observer;
import dev.sonde.core.Platform;
import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.label.Labels;
import dev.sonde.model.Flaw;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LineTable;
import dev.sonde.vm.LocalsSupport;
import dev.sonde.vm.LockFilter;
import dev.sonde.vm.StackWalkers;
import dev.sonde.vm.ThreadStates;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.Vm;
import dev.sonde.vm.hotspot.Layout;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** OpenJ9, where stacks come from its {@code AsyncGetCallTrace} and its extensions of JVMTI. */
public final class OpenJ9 implements Vm {
    public static final Vm VM = new OpenJ9();
    public static final boolean IS_RUNNING =
            System.getProperty("java.vm.name", "").contains("OpenJ9");

    /** Of {@code J9VMThread.threadObject}, which is a word later in builds that serve both sizes of reference. */
    private static final long[] THREAD_OBJECT = {168, 160};

    private static final String NOT_HOTSPOT = "it is OpenJ9";
    private static final int MAX_SHIFT = 4;

    /** A collection spoils a check. */
    private static final int ROUNDS = 3;

    private OpenJ9() {}

    /**
     * Hands the core the layout of the heap. OpenJ9 publishes none, so each that it may have is tried.
     *
     * @param check whether the core now reads the calling thread's stack and name rightly
     */
    static void describeToCore(JdkInternals internals, BooleanSupplier check) throws UnknownVmException {
        if (Platform.running() != Platform.LINUX_X64) {
            throw new UnknownVmException("it knows OpenJ9's code on x86-64 only");
        }
        boolean narrow = System.getProperty("java.vm.info", "").contains("Compressed References");
        Map<String, Long> layout = Layout.ofIdentities(internals);
        layout.put("mark", Labels.MARK);
        layout.put("narrow", narrow ? 1L : 0L);
        layout.put("array_length", narrow ? 4L : 8L);
        for (int i = 0; i < ROUNDS * THREAD_OBJECT.length; i++) {
            layout.put("thread_object", THREAD_OBJECT[i % THREAD_OBJECT.length]);
            for (long shift = 0; shift <= (narrow ? MAX_SHIFT : 0); shift++) {
                layout.put("narrow_shift", shift);
                String obstacle = Core.useOpenJ9(layout);
                if (obstacle != null) {
                    throw new UnknownVmException(obstacle);
                }
                if (check.getAsBoolean()) {
                    return;
                }
            }
        }
        throw new UnknownVmException("it failed the self-check");
    }

    @Override
    public StackWalkers attach(JdkInternals internals, Session session) {
        return new OpenJ9Walkers(internals, session);
    }

    @Override
    public void turnOnDebugInformationWithoutCore() throws UnknownVmException {
        throw new UnknownVmException(NOT_HOTSPOT);
    }

    @Override
    public JdkInternals internalsWithoutCore() throws UnknownVmException {
        throw new UnknownVmException(NOT_HOTSPOT);
    }

    @Override
    public boolean walksNativeFrames(EngineKind engine) {
        return true;
    }

    @Override
    public boolean writesMethodIds(EngineKind engine) {
        return false;
    }

    @Override
    public boolean retakesInCore() {
        return true;
    }

    @Override
    public boolean seesKernelFrames() {
        return false;
    }

    @Override
    public boolean hasSafeStackTraces() {
        return true;
    }

    @Override
    public Thread.State stateOf(SampleView sample) {
        return ThreadStates.ofPlatform(sample.status());
    }

    @Override
    public LineTable linesOf(RawMethod method, Session session) {
        RawMethod lined = method.className().isEmpty() ? null : session.describe(method.id());
        return lined == null ? LineTable.compressed(method.lineTable()) : LineTable.plain(lined.lineTable());
    }

    @Override
    public Flaw flawOfCoarseCode() {
        return Flaw.COARSE;
    }

    @Override
    public String nameOfStub(long pc, String blob, ToLongFunction<String> vmSymbols) {
        return blob;
    }

    @Override
    public boolean listsPlatformThreads() {
        return false;
    }

    @Override
    public boolean findsLockOwners() {
        return false;
    }

    @Override
    public LockFilter lockFilter(JdkInternals internals, Observer observer) throws UnknownVmException {
        return new LockWaits(internals);
    }

    @Override
    public boolean samplesAllocationsAtRandom() {
        return false;
    }

    @Override
    public boolean missesArrays() {
        return false;
    }

    @Override
    public String whyNoAllocationSamples() {
        return "OpenJ9 samples allocations only if an agent asked at start-up, for one"
                + " profiler at a time, and not under -Xgcpolicy:balanced or metronome. Use 'sonde.jar run', or"
                + " 'unzip -j sonde.jar dev/sonde/core/" + Platform.LINUX_X64.library() + "' and start the JVM with"
                + " -agentpath:$PWD/" + Platform.LINUX_X64.library() + "=alloc.";
    }

    @Override
    public boolean isSlowedByJvmti() {
        return false;
    }

    @Override
    public LocalsSupport localsSupport(JdkInternals internals) {
        return InspectionLimits.support(internals);
    }

    @Override
    public @Nullable String whyNotInspect(Thread thread) {
        return InspectionLimits.isUnsafe(thread) ? InspectionLimits.UNSAFE : null;
    }

    @Override
    public boolean hasExclusiveSuspension() {
        return false;
    }

    @Override
    public boolean attachesToHotSpot() {
        return false;
    }
}
