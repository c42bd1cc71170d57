package dev.sonde.vm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The JDK's own classes, reached through the lookup that the core lends. No module is opened for it. */
public final class JdkInternals {
    private static final String UNSAFE = "jdk.internal.misc.Unsafe";

    private final Lookup lookup;
    private @Nullable MethodHandle fieldOffset;
    private @Nullable MethodHandle uninitialised;
    private @Nullable MethodHandle threadState;

    public JdkInternals(Lookup lookup) {
        this.lookup = lookup;
    }

    private MethodHandle unsafe(String method, Class<?> result, Class<?>... parameters)
            throws ReflectiveOperationException {
        Class<?> type = Class.forName(UNSAFE);
        Object unsafe = Objects.requireNonNull(call(lookup.findStaticGetter(type, "theUnsafe", type)));
        return lookup.bind(unsafe, method, methodType(result, parameters));
    }

    private static @Nullable Object call(MethodHandle handle, @Nullable Object... arguments)
            throws InvocationTargetException {
        try {
            return switch (arguments.length) {
                case 0 -> handle.invoke();
                case 1 -> handle.invoke(arguments[0]);
                case 2 -> handle.invoke(arguments[0], arguments[1]);
                default -> handle.invoke(arguments[0], arguments[1], arguments[2], arguments[3]);
            };
        } catch (Throwable e) {
            throw new InvocationTargetException(e);
        }
    }

    public long fieldOffset(String className, String field) throws UnknownVmException {
        try {
            if (fieldOffset == null) {
                fieldOffset = unsafe("objectFieldOffset", long.class, Class.class, String.class);
            }
            return (long) fieldOffset.invokeExact(
                    Class.forName(className, false, JdkInternals.class.getClassLoader()), field);
        } catch (OutOfMemoryError | StackOverflowError e) {
            throw e;
        } catch (Throwable e) {
            throw new UnknownVmException("it has no field " + className + '.' + field, e);
        }
    }

    /** A word that the VM has added to a {@code Class} object. */
    public long wordOfClass(String className, long offset) throws UnknownVmException {
        try {
            return wordOfClass(Class.forName(className, false, null), offset);
        } catch (ReflectiveOperationException e) {
            throw new UnknownVmException("it has no class " + className, e);
        }
    }

    public long wordOfClass(Class<?> type, long offset) throws ReflectiveOperationException {
        MethodHandle getLong = unsafe("getLong", long.class, Object.class, long.class);
        try {
            // Any other call would make a class for each conversion.
            return (long) getLong.invokeExact((Object) type, offset);
        } catch (Throwable e) {
            throw new InvocationTargetException(e);
        }
    }

    /** The JDK's own shutdown hooks, which run one after another. The program's all run within the second. */
    public @Nullable Runnable[] shutdownSteps() throws ReflectiveOperationException {
        MethodHandle hooks = lookup.findStaticGetter(Class.forName("java.lang.Shutdown"), "hooks", Runnable[].class);
        return (Runnable[]) Objects.requireNonNull(call(hooks));
    }

    /** Has Flight Recorder keep so many frames in place of its 64, from its first start on. */
    public void setFlightRecorderDepth(int frames) throws ReflectiveOperationException {
        Class<?> options = Class.forName("jdk.jfr.internal.Options");
        call(lookup.findStatic(options, "setStackDepth", methodType(void.class, Integer.class)), frames);
    }

    public Lookup lookup() {
        return lookup;
    }

    /** The offset of the first element in an array of {@code BYTE}, {@code OBJECT} and so on. */
    public long arrayStart(String type) throws UnknownVmException {
        try {
            Field constant = Class.forName(UNSAFE).getField("ARRAY_" + type + "_BASE_OFFSET");
            MethodHandle getter = lookup.unreflectGetter(constant);
            // It is an int until JDK 24, and a long after.
            return constant.getType() == int.class ? (int) getter.invokeExact() : (long) getter.invokeExact();
        } catch (OutOfMemoryError | StackOverflowError e) {
            throw e;
        } catch (Throwable e) {
            throw new UnknownVmException("its Unsafe has changed", e);
        }
    }

    /** The VM's options, wherever they came from. */
    public List<String> vmOptions() throws UnknownVmException {
        try {
            Class<?> vm = Class.forName("jdk.internal.misc.VM");
            Object options = call(lookup.findStatic(vm, "getRuntimeArguments", methodType(String[].class)));
            return options instanceof String[] all ? List.of(all) : List.of();
        } catch (ReflectiveOperationException e) {
            throw new UnknownVmException("it does not tell its options", e);
        }
    }

    public boolean isInitialised(Class<?> type) throws ReflectiveOperationException {
        if (uninitialised == null) {
            uninitialised = unsafe("shouldBeInitialized", boolean.class, Class.class);
        }
        return Boolean.FALSE.equals(call(uninitialised, type));
    }

    /** As {@link Thread#getState}, which the program may have overridden. */
    public Thread.State stateOf(Thread thread) throws ReflectiveOperationException {
        if (threadState == null) {
            threadState = lookup.findVirtual(Thread.class, "threadState", methodType(Thread.State.class));
        }
        return (Thread.State) Objects.requireNonNull(call(threadState, thread));
    }

    /** As {@link Thread#getContextClassLoader}, which the program may have overridden. */
    public @Nullable ClassLoader contextLoaderOf(Thread thread) throws ReflectiveOperationException {
        return (ClassLoader) call(lookup.findGetter(Thread.class, "contextClassLoader", ClassLoader.class), thread);
    }

    /** A virtual thread, not yet started, that runs on this scheduler. */
    public Thread virtualThread(Executor scheduler, String name, Runnable task) throws ReflectiveOperationException {
        var parameters = methodType(void.class, Executor.class, String.class, int.class, Runnable.class);
        MethodHandle make = lookup.findConstructor(Class.forName("java.lang.VirtualThread"), parameters);
        return (Thread) Objects.requireNonNull(call(make, scheduler, name, 0, task));
    }

    /** The class that a loader, or the boot loader, already knows by this name. The program's loaders are not asked. */
    public @Nullable Class<?> loadedClass(@Nullable ClassLoader loader, String name)
            throws ReflectiveOperationException {
        var byName = methodType(Class.class, String.class);
        return (Class<?>)
                (loader == null
                        ? call(lookup.findStatic(ClassLoader.class, "findBootstrapClassOrNull", byName), name)
                        : call(lookup.findVirtual(ClassLoader.class, "findLoadedClass", byName), loader, name));
    }

    /**
     * A platform thread's frames, hidden ones too, taken at a safepoint. {@link Thread#getStackTrace} would be
     * cheaper, but it crashes HotSpot 22 to 25 if a class on the stack is unloaded before the frames are named.
     */
    public StackTraceElement[] stackOf(Thread thread) throws ReflectiveOperationException {
        MethodHandle dump =
                lookup.findStatic(Thread.class, "dumpThreads", methodType(StackTraceElement[][].class, Thread[].class));
        return call(dump, (Object) new Thread[] {thread}) instanceof StackTraceElement[][] stacks && stacks[0] != null
                ? stacks[0]
                : new StackTraceElement[0];
    }

    /**
     * A virtual thread's frames, or null if it is mounted or on its way. Up to JDK 26 it cannot be mounted meanwhile,
     * and later ones take any thread's frames safely.
     */
    public StackTraceElement @Nullable [] unmountedStackOf(Thread virtual) throws ReflectiveOperationException {
        var type = methodType(StackTraceElement[].class);
        try {
            return (StackTraceElement[])
                    call(lookup.findVirtual(virtual.getClass(), "tryGetStackTrace", type), virtual);
        } catch (NoSuchMethodException _) {
            MethodHandle carrier = lookup.findGetter(virtual.getClass(), "carrierThread", Thread.class);
            return call(carrier, virtual) == null ? virtual.getStackTrace() : null;
        }
    }

    /** The classes of the frames that {@link #stackOf} gives. */
    public List<Class<?>> classesOnStack(Thread thread) throws ReflectiveOperationException {
        MethodHandle typeOf = lookup.findGetter(StackTraceElement.class, "declaringClassObject", Class.class);
        List<Class<?>> classes = new ArrayList<>();
        for (StackTraceElement element : stackOf(thread)) {
            if (call(typeOf, element) instanceof Class<?> type) {
                classes.add(type);
            }
        }
        return classes;
    }
}
