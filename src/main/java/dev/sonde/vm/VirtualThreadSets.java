package dev.sonde.vm;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sets in which the JDK's thread containers keep their threads. Such a set knows its size, and can be read
 * a little at a time while it changes. A virtual thread is in exactly one; platform threads may be among them.
 */
public final class VirtualThreadSets {
    private static final String CONTAINERS = "jdk.internal.vm.ThreadContainers";

    private final Lookup lookup;
    private final JdkInternals internals;
    private final Class<?> containers;
    private final Field registry;
    private final Field startedDirectly;
    private @Nullable Set<?> registered;
    private @Nullable Set<?> direct;
    private final Class<?> containerType;
    private final MethodHandle innermostScope;
    private final MethodHandle outerScope;
    private final Map<Class<?>, Optional<MethodHandle>> setGetters = new HashMap<>();

    /** Structured task scopes are not registered, so they are learnt from their owners. */
    private final Set<Object> owned = Collections.newSetFromMap(new IdentityHashMap<>());

    public VirtualThreadSets(JdkInternals internals) throws UnknownVmException {
        this.internals = internals;
        lookup = internals.lookup();
        try {
            Class<?> scopeType = Class.forName("jdk.internal.vm.StackableScope");
            containerType = Class.forName("jdk.internal.vm.ThreadContainer");
            containers = Class.forName(CONTAINERS, false, null);
            registry = containers.getDeclaredField("CONTAINER_REGISTRY");
            startedDirectly = Class.forName(CONTAINERS + "$RootContainer$TrackingRootContainer", false, null)
                    .getDeclaredField("VTHREADS");
            innermostScope = general(lookup.findGetter(Thread.class, "headStackableScopes", scopeType));
            outerScope = general(lookup.findGetter(scopeType, "previous", scopeType));
        } catch (ReflectiveOperationException e) {
            throw new UnknownVmException("its thread containers have changed", e);
        }
    }

    /** The JDK reads {@code jdk.trackAllThreads} when it makes these sets, so that is left for the program to bring on. */
    private void findSets() {
        try {
            if (internals.isInitialised(containers)) {
                direct = (Set<?>) lookup.unreflectGetter(startedDirectly).invoke();
                registered = (Set<?>) lookup.unreflectGetter(registry).invoke();
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public static MethodHandle general(MethodHandle getter) {
        return getter.asType(methodType(Object.class, Object.class));
    }

    public static @Nullable Object get(MethodHandle getter, Object owner) {
        try {
            return (Object) getter.invokeExact(owner);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The sets that are not empty. */
    public List<Set<?>> sets() {
        List<Set<?>> sets = new ArrayList<>();
        if (registered == null) {
            findSets();
        }
        add(sets, direct);
        for (Object entry : registered == null ? Set.of() : registered) {
            add(sets, threadsOf(((Reference<?>) entry).get()));
        }
        owned.removeIf(container -> !add(sets, threadsOf(container)));
        return sets;
    }

    private static boolean add(List<Set<?>> sets, @Nullable Set<?> threads) {
        return threads != null && !threads.isEmpty() && sets.add(threads);
    }

    /** Looks for structured task scopes that this thread has opened. */
    public void learnFrom(Thread thread) {
        for (Object scope = get(innermostScope, thread); scope != null; scope = get(outerScope, scope)) {
            if (containerType.isInstance(scope)) {
                owned.add(scope);
            }
        }
    }

    private @Nullable Set<?> threadsOf(@Nullable Object container) {
        if (container == null) {
            return null;
        }
        Optional<MethodHandle> getter = setGetters.computeIfAbsent(container.getClass(), this::setGetter);
        return getter.isPresent() ? (Set<?>) get(getter.get(), container) : null;
    }

    /** The container of a structured task scope leaves its threads to a flock. */
    private Optional<MethodHandle> setGetter(Class<?> container) {
        for (Field field : container.getDeclaredFields()) {
            boolean flock = field.getName().equals("flock");
            if ((flock || field.getType() == Set.class) && !Modifier.isStatic(field.getModifiers())) {
                try {
                    MethodHandle getter = general(lookup.unreflectGetter(field));
                    return flock
                            ? setGetter(field.getType()).map(inner -> MethodHandles.filterReturnValue(getter, inner))
                            : Optional.of(getter);
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        return Optional.empty();
    }
}
