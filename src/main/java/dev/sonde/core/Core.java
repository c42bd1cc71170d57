package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_vm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The core's functions that belong to the process and not to a {@link Session}. {@code sonde.h} describes them. */
public final class Core {
    /** The most frames that a sample can hold. */
    public static final int MAX_DEPTH = 32_768;

    /** The most of perf's events that are sampled at once. */
    public static final int MAX_COUNTERS = 4;

    /** How a collector's references are followed. */
    public enum Collector {
        PAUSING,
        SHENANDOAH,
        Z,
        Z_SINGLE;

        public long code() {
            return switch (this) {
                case PAUSING -> sonde_h.SONDE_PAUSING();
                case SHENANDOAH -> sonde_h.SONDE_SHENANDOAH();
                case Z -> sonde_h.SONDE_Z();
                case Z_SINGLE -> sonde_h.SONDE_Z_SINGLE();
            };
        }
    }

    private static volatile boolean loaded;
    private static @Nullable String obstacle;

    private Core() {}

    /**
     * Loads the library and has it find the VM. The calling thread must be a {@code Consumer}: it is handed a
     * {@code MethodHandles.Lookup} with full access.
     *
     * @throws UnsupportedOperationException with the cause and the fix, if the library cannot serve here
     */
    public static synchronized void attach() {
        if (!loaded) {
            load();
        }
        if (sonde_h.sonde_attach(0) < 0) {
            throw new UnsupportedOperationException("Sonde's native core is for HotSpot and OpenJ9; this is "
                    + System.getProperty("java.vm.name") + ".");
        }
        // A stop needs this, and may come while the heap is full.
        var _ = sonde_h.sonde_wake$handle();
    }

    private static void load() {
        if (obstacle != null) {
            throw new UnsupportedOperationException(obstacle);
        }
        try {
            NativeLibrary.load();
            loaded = true;
        } catch (UnsupportedOperationException e) {
            obstacle = e.getMessage();
            throw e;
        }
    }

    /** Whether the other functions may be called. */
    public static boolean isLoaded() {
        return loaded;
    }

    /** The address of a symbol that the VM exports, or 0. */
    public static long vmSymbol(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return sonde_h.sonde_vm_symbol(cString(arena, name));
        }
    }

    /** {@link Arena#allocateFrom(String)} takes 10 ms to link. */
    private static long cString(Arena arena, String ascii) {
        MemorySegment text = arena.allocate(ascii.length() + 1L);
        StructFields.view(text).put(ascii.getBytes(StandardCharsets.ISO_8859_1));
        return text.address();
    }

    /** Gives the walker the fields of {@code sonde_vm}, and returns the bits of the abilities that fit the VM's code. */
    public static long useHotSpot(Map<String, Long> layout) {
        try (Arena arena = Arena.ofConfined()) {
            return Math.max(0, sonde_h.sonde_use_vm(struct(arena, layout, null)));
        }
    }

    /**
     * The same for OpenJ9, where the fields that are left out are 0.
     *
     * @return null, or what is in the way
     */
    public static @Nullable String useOpenJ9(Map<String, Long> layout) {
        try (Arena arena = Arena.ofConfined()) {
            long result = sonde_h.sonde_use_openj9(struct(arena, layout, 0L));
            return result == 0
                    ? null
                    : result == -1 ? "its JVMTI lacks an event or an extension" : "process_vm_readv is forbidden here";
        }
    }

    private static long struct(Arena arena, Map<String, Long> layout, @Nullable Long otherwise) {
        List<MemoryLayout> fields = sonde_vm.layout().memberLayouts();
        long[] values = new long[fields.size()];
        for (int i = 0; i < values.length; i++) {
            String name = fields.get(i).name().orElseThrow();
            Long value = layout.containsKey(name) ? layout.get(name) : otherwise;
            if (value == null) {
                throw new IllegalArgumentException("no value for " + name);
            }
            values[i] = value;
        }
        MemorySegment struct = arena.allocate((long) values.length * Long.BYTES, Long.BYTES);
        StructFields.view(struct).asLongBuffer().put(values);
        return struct.address();
    }

    /** On OpenJ9, completes the samples that the handler could not walk, after waiting for one or without. */
    public static void retake(boolean wait) {
        sonde_h.sonde_retake(wait ? sonde_h.SONDE_WAIT() : sonde_h.SONDE_DRAIN());
    }

    /** Ends the wait of {@link #retake}. */
    public static void wakeRetaker() {
        sonde_h.sonde_retake(sonde_h.SONDE_WAKE());
    }

    /** Leaves the walker the abilities with these bits. */
    public static void allow(long abilities) {
        sonde_h.sonde_allow(abilities);
    }

    /** The word at an address, or 0 if it cannot be read. */
    public static long peek(long address) {
        return sonde_h.sonde_peek(address);
    }

    /** Counts the libraries that have been loaded in its lower half, and those unloaded in its upper. */
    public static long libraryChanges() {
        return sonde_h.sonde_library_changes(0);
    }

    /**
     * Discards a method's compiled code. The calling thread must be a {@code Supplier} of the method's class.
     *
     * @return how many pieces of code there were, or a negative number if this VM cannot do it
     */
    public static long recompile(String name, String descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            return sonde_h.sonde_recompile(
                    arena.allocateFrom(name + '\0' + descriptor).address());
        }
    }

    /** Prepares {@code AsyncGetCallTrace}, and says whether it is there. */
    public static boolean useAsgct() {
        return sonde_h.sonde_use_asgct(0) >= 0;
    }

    /** Sleeps at most this long, and returns true once woken or the ring needs reading. For one thread only. */
    public static boolean await(long nanos) {
        return sonde_h.sonde_wait(nanos) != 0;
    }

    public static void wake() {
        sonde_h.sonde_wake(0);
    }

    /** The system's id of the calling thread, or of its carrier. */
    public static int systemId() {
        return (int) sonde_h.sonde_system_id(0);
    }

    /** Whether the calling thread goes without a clock. It must not end while it is exempt. */
    public static void exempt(boolean exempt) {
        sonde_h.sonde_exempt(exempt ? 1 : 0);
    }

    /** A thread's CPU time in nanoseconds, or a negative number if it has ended. */
    public static long threadCpuTime(int systemId) {
        return sonde_h.sonde_cpu_time(systemId);
    }

    public static long processCpuTime() {
        return sonde_h.sonde_cpu_time(0);
    }

    /** The nanoseconds of CPU that threads have used while a limit of the process left them without a clock. */
    public static long timeWithoutClock() {
        return sonde_h.sonde_time_without_clock(0);
    }

    /** The address of HotSpot's list of stub routines, or 0. */
    public static long findStubList() {
        return sonde_h.sonde_find_stub_list(0);
    }

    /** Links the downcalls that have not been made yet. One whose first call met a full heap would fail for good. */
    public static void linkAll() {
        for (Class<?> function : sonde_h.class.getDeclaredClasses()) {
            try {
                Class.forName(function.getName(), true, function.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
