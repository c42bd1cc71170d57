package dev.sonde.vm.hotspot;

import dev.sonde.core.Ability;
import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.core.Observer;
import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.label.Labels;
import dev.sonde.model.Flaw;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LineTable;
import dev.sonde.vm.LocalsSupport;
import dev.sonde.vm.LocalsSupport.Doubt;
import dev.sonde.vm.LockFilter;
import dev.sonde.vm.StackWalkers;
import dev.sonde.vm.ThreadStates;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.Vm;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** HotSpot, where Sonde has a stack walker of its own. */
public final class HotSpot implements Vm {
    public static final Vm VM = new HotSpot();

    private static final String DOUBTFUL_NULL = "On a virtual thread, null may also stand for an object that the JIT "
            + "never allocated. Start the JVM with -XX:-DoEscapeAnalysis to be sure.";

    private static final String FULL_DEBUG_INFORMATION = "DebugNonSafepoints";

    private static volatile long classOffset = -1;

    private @Nullable StubNames stubs;

    private HotSpot() {}

    /** The VM's {@code Klass*} for a class, or 0 if that is not known. */
    static long klassOf(Class<?> type, JdkInternals internals) {
        try {
            return classOffset <= 0 ? 0 : internals.wordOfClass(type, classOffset);
        } catch (ReflectiveOperationException _) {
            return 0;
        }
    }

    /**
     * Hands the core this VM's layout, and withdraws the abilities whose part of it is missing or makes no sense. The
     * caller should still try the others on answers that it knows.
     */
    static void describeToCore(JdkInternals internals, Abilities abilities) throws UnknownVmException {
        VmStructs structs = new VmStructs(VmAccess.THROUGH_CORE);
        // Without it, the JIT records which inlined method an instruction belongs to only at safepoints. Another
        // profiler may have turned it on late, so only the VM's options show that it always was.
        boolean alwaysInformed = structs.isOn(FULL_DEBUG_INFORMATION)
                && internals.vmOptions().contains("-XX:+".concat(FULL_DEBUG_INFORMATION));
        structs.turnOn(FULL_DEBUG_INFORMATION);
        Map<String, Long> layout = Layout.of(structs, internals, abilities);
        try {
            GcLayout.describe(structs, layout);
        } catch (UnknownVmException e) {
            abilities.withdraw(Ability.THREAD_NAMES, e.reason());
        }
        classOffset = layout.getOrDefault("mirror_class", -1L);
        layout.put("mark", Labels.MARK);
        layout.put("last_old_id", alwaysInformed ? 0L : -1L);
        layout.put("abilities", abilities.bits());
        long passed = Core.useHotSpot(layout);
        for (Ability ability : Ability.values()) {
            if ((passed & ability.bit()) == 0 && abilities.has(Ability.COMPILED_FRAMES)) {
                abilities.withdraw(
                        ability,
                        ability == Ability.THREAD_NAMES
                                ? "its collector's state is not as described"
                                : "its compiled code is not as described");
            }
        }
    }

    @Override
    public StackWalkers attach(JdkInternals internals, Session session) {
        return new HotSpotWalkers(internals, session);
    }

    @Override
    public void turnOnDebugInformationWithoutCore() throws UnknownVmException {
        DirectAccess access = new DirectAccess();
        VmStructs structs = new VmStructs(access);
        // The JDK's linker believes the property, and crashes the VM if that names another processor.
        String processor = System.getProperty("os.arch", "").replace("x86_64", "amd64");
        long build = access.word(structs.get("Abstract_VM_Version::_s_internal_vm_info_string"));
        if (build == 0
                || !MemorySegment.ofAddress(build)
                        .reinterpret(Integer.MAX_VALUE)
                        .getString(0)
                        .replace("-musl ", " ")
                        .contains('-' + processor + ' ')) {
            throw new UnknownVmException("it was not built for " + processor);
        }
        // Some collectors leave a survivor space out of what they report.
        long heap = structs.valueOf("MaxHeapSize");
        long reported = Runtime.getRuntime().maxMemory();
        if (heap < reported || heap > 2 * reported) {
            throw new UnknownVmException("its table of flags does not give the heap's known size");
        }
        structs.turnOn(FULL_DEBUG_INFORMATION);
        if (!structs.isOn(FULL_DEBUG_INFORMATION)) {
            throw new UnknownVmException("it has no flag " + FULL_DEBUG_INFORMATION);
        }
    }

    @Override
    public JdkInternals internalsWithoutCore() throws UnknownVmException {
        return new JdkInternals(Jni.borrowLookup(new DirectAccess()));
    }

    @Override
    public boolean walksNativeFrames(EngineKind engine) {
        return engine == EngineKind.WALKER;
    }

    @Override
    public boolean writesMethodIds(EngineKind engine) {
        return engine == EngineKind.ASGCT;
    }

    @Override
    public boolean retakesInCore() {
        return false;
    }

    @Override
    public boolean seesKernelFrames() {
        return true;
    }

    @Override
    public boolean hasSafeStackTraces() {
        return false;
    }

    @Override
    public Thread.State stateOf(SampleView sample) {
        return sample.isUnmounted()
                ? ThreadStates.ofUnmounted(sample.status())
                : ThreadStates.ofPlatform(sample.status());
    }

    @Override
    public LineTable linesOf(RawMethod method, Session session) {
        return LineTable.compressed(method.lineTable());
    }

    @Override
    public Flaw flawOfCoarseCode() {
        return Flaw.OLD_CODE;
    }

    @Override
    public synchronized String nameOfStub(long pc, String blob, ToLongFunction<String> vmSymbols) {
        // From an AOT cache, the same blobs have other names.
        if (!blob.startsWith("StubRoutines") && !blob.endsWith("(stub gen)")) {
            return blob;
        }
        if (stubs == null) {
            long list = Core.findStubList();
            stubs = new StubNames(list != 0 ? list : vmSymbols.applyAsLong(StubNames.LIST_SYMBOL));
        }
        String name = stubs.at(pc);
        return name == null ? blob : name.replace("_stub (stub gen)", "");
    }

    @Override
    public boolean listsPlatformThreads() {
        return true;
    }

    @Override
    public boolean findsLockOwners() {
        return true;
    }

    @Override
    public LockFilter lockFilter(JdkInternals internals, Observer observer) {
        return new LockClasses(internals, observer);
    }

    @Override
    public boolean samplesAllocationsAtRandom() {
        return true;
    }

    @Override
    public boolean
            missesArrays() { // Until 25, an object outside a thread's buffer is not told of the bytes that went into
        // the buffer.
        return Runtime.version().feature() <= 24;
    }

    @Override
    public String whyNoAllocationSamples() {
        return "Sonde cannot sample allocations: the VM withholds JVMTI's capability"
                + " can_generate_sampled_object_alloc_events, which only one agent can hold at a time. Stop the"
                + " allocation sampling of the other profiler, or of the other copy of Sonde.";
    }

    @Override
    public boolean isSlowedByJvmti() {
        return true;
    }

    @Override
    public LocalsSupport localsSupport(JdkInternals internals) {
        try {
            VmStructs structs = new VmStructs(VmAccess.THROUGH_CORE);
            boolean granted = (byte) VmMemory.word(structs.get("JvmtiExport::_can_access_local_variables")) != 0;
            // An object that never escapes its method is made on demand only for a platform thread.
            boolean elides = structs.isOn("DoEscapeAnalysis") && structs.isOn("EliminateAllocations");
            return new LocalsSupport(
                    granted, Doubt.NONE, elides ? new Doubt(List.of("null"), DOUBTFUL_NULL) : Doubt.NONE);
        } catch (UnknownVmException _) {
            return new LocalsSupport(false, Doubt.NONE, Doubt.NONE);
        }
    }

    @Override
    public @Nullable String whyNotInspect(Thread thread) {
        return null;
    }

    @Override
    public boolean hasExclusiveSuspension() {
        return true;
    }

    @Override
    public boolean attachesToHotSpot() {
        return true;
    }
}
