package dev.sonde.vm.hotspot;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sonde.vm.UnknownVmException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.concurrent.locks.LockSupport;

/**
 * Calls JNI's functions by downcalls, to borrow the JDK's own {@link Lookup} as the native core does.
 *
 * <p>A local reference dies when its thread next returns from any native method, as it does whenever a class is loaded.
 * So all calls have one shape, which is linked before the first reference is made, and nothing else is done between them.
 */
final class Jni {
    private static final int VERSION_21 = 0x00150000;

    // Places in the JavaVM's table, and in the JNIEnv's.
    private static final int GET_ENV = 6;
    private static final int FIND_CLASS = 6;
    private static final int EXCEPTION_CLEAR = 17;
    private static final int GET_FIELD_ID = 94;
    private static final int SET_OBJECT_FIELD = 104;
    private static final int GET_STATIC_METHOD_ID = 113;
    private static final int CALL_STATIC_OBJECT_METHOD_A = 116;
    private static final int GET_STATIC_FIELD_ID = 144;
    private static final int GET_STATIC_OBJECT_FIELD = 145;
    private static final int EXCEPTION_CHECK = 228;

    /** Every calling convention of 64 bits passes four words in registers, so a function may take fewer. */
    private final MethodHandle downcall = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final MemorySegment[] functions = new MemorySegment[EXCEPTION_CHECK + 1];
    private final long env;

    private Jni(VmAccess access, Arena arena) throws UnknownVmException {
        long list = access.symbol("JNI_GetCreatedJavaVMs");
        long out = arena.allocate(2L * Long.BYTES, Long.BYTES).address();
        // While an agent starts, HotSpot does not yet admit to existing.
        if (list == 0
                || (int) call(MemorySegment.ofAddress(list), out, 1, out + Long.BYTES, 0) != 0
                || access.word(out) == 0) {
            throw new UnknownVmException("it has not finished starting");
        }
        long vm = access.word(out);
        long getEnv = access.word(access.word(vm) + (long) GET_ENV * Long.BYTES);
        if ((int) call(MemorySegment.ofAddress(getEnv), vm, out, VERSION_21, 0) != 0) {
            throw new UnknownVmException("it offers no JNI");
        }
        env = access.word(out);
        for (int i = 0; i < functions.length; i++) {
            functions[i] = MemorySegment.ofAddress(access.word(access.word(env) + (long) i * Long.BYTES));
        }
    }

    /** The caller must be a platform thread of Sonde's. */
    static Lookup borrowLookup(VmAccess access) throws UnknownVmException {
        try (Arena arena = Arena.ofConfined()) {
            new Jni(access, arena).putLookupInBlocker(arena);
            if (LockSupport.getBlocker(Thread.currentThread()) instanceof Lookup lookup) {
                return lookup;
            }
            throw new UnknownVmException("it lends no Lookup");
        } finally {
            LockSupport.setCurrentBlocker(null);
        }
    }

    private void putLookupInBlocker(Arena arena) {
        long lookupName =
                arena.allocateFrom("java/lang/invoke/MethodHandles$Lookup").address();
        long lookupType =
                arena.allocateFrom("Ljava/lang/invoke/MethodHandles$Lookup;").address();
        long trustedName = arena.allocateFrom("IMPL_LOOKUP").address();
        long threadName = arena.allocateFrom("java/lang/Thread").address();
        long currentName = arena.allocateFrom("currentThread").address();
        long currentType = arena.allocateFrom("()Ljava/lang/Thread;").address();
        long blockerName = arena.allocateFrom("parkBlocker").address();
        long blockerType = arena.allocateFrom("Ljava/lang/Object;").address();
        // This takes the same way as the others, and so resolves all that is on it.
        jni(EXCEPTION_CLEAR, 1, 1, 1);

        long lookups = jni(FIND_CLASS, lookupName, 1, 1);
        long trusted =
                jni(GET_STATIC_OBJECT_FIELD, lookups, jni(GET_STATIC_FIELD_ID, lookups, trustedName, lookupType), 1);
        long threads = jni(FIND_CLASS, threadName, 1, 1);
        long current = jni(GET_STATIC_METHOD_ID, threads, currentName, currentType);
        long blocker = jni(GET_FIELD_ID, threads, blockerName, blockerType);
        jni(SET_OBJECT_FIELD, jni(CALL_STATIC_OBJECT_METHOD_A, threads, current, blockerName), blocker, trusted);
    }

    /** Gives 0 after an exception, and at once if an argument is 0. One that the function does not take is 1. */
    private long jni(int function, long first, long second, long third) {
        if (first == 0 || second == 0 || third == 0) {
            return 0;
        }
        long result = call(functions[function], env, first, second, third);
        if ((byte) call(functions[EXCEPTION_CHECK], env, 0, 0, 0) != 0) {
            call(functions[EXCEPTION_CLEAR], env, 0, 0, 0);
            return 0;
        }
        return result;
    }

    private long call(MemorySegment function, long receiver, long first, long second, long third) {
        try {
            return (long) downcall.invokeExact(function, receiver, first, second, third);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
