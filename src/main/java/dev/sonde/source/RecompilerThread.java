package dev.sonde.source;

import dev.sonde.core.Core;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Frame;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds one method's class and has the method's code discarded. That takes safepoints, so nobody waits for this
 * thread.
 */
final class RecompilerThread extends ProfilerThread implements Supplier<Object> {
    private final JdkInternals internals;
    private final Frame method;
    private final long sampledThread;
    private Class<?> type = Object.class;

    RecompilerThread(JdkInternals internals, Frame method, long sampledThread) {
        super("recompiler");
        this.internals = internals;
        this.method = method;
        this.sampledThread = sampledThread;
    }

    /** The core calls this for the method's class. */
    @Override
    public Object get() {
        return type;
    }

    @Override
    protected void work() {
        try {
            // The usual loaders are tried first, because looking at the stack takes a safepoint.
            Thread thread = PlatformThreads.byId(sampledThread);
            boolean done = discard(internals.loadedClass(ClassLoader.getSystemClassLoader(), method.className()))
                    || discard(internals.loadedClass(null, method.className()));
            if (!done && thread != null) {
                for (Class<?> candidate : candidatesOn(thread)) {
                    discard(candidate);
                }
            }
        } catch (ReflectiveOperationException | LinkageError | OutOfMemoryError e) {
            // The code stays as it is, and its samples go on being counted as old.
        }
    }

    private boolean discard(@Nullable Class<?> candidate) throws ReflectiveOperationException {
        if (candidate == null || !internals.isInitialised(candidate)) {
            return false;
        }
        type = candidate;
        return Core.recompile(method.methodName(), method.descriptor()) > 0;
    }

    /**
     * The classes of that name. A hidden class can be found only on the stack; a method without a safepoint is never
     * seen there, but the loaders of its callers know its class.
     */
    private Set<Class<?>> candidatesOn(Thread thread) throws ReflectiveOperationException {
        Set<Class<?>> classes = new HashSet<>();
        // The program may override a loader's equals.
        Set<@Nullable ClassLoader> loaders = Collections.newSetFromMap(new IdentityHashMap<>());
        loaders.add(internals.contextLoaderOf(thread));
        for (Class<?> caller : internals.classesOnStack(thread)) {
            loaders.add(caller.getClassLoader());
            if (ClassNames.readable(caller.getName()).equals(method.className())) {
                classes.add(caller);
            }
        }
        for (ClassLoader loader : loaders) {
            Class<?> loaded = internals.loadedClass(loader, method.className());
            if (loaded != null) {
                classes.add(loaded);
            }
        }
        return classes;
    }
}
