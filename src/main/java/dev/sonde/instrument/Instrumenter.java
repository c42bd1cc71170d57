package dev.sonde.instrument;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One {@code spans=}, from the instrumenting of its classes to their restoring. Several may be in force at once. */
public final class Instrumenter implements AutoCloseable {
    /** The transformer, and the agent that it was added to: that of the first {@code spans=} among those in force. */
    private record Installed(Instrumentation instrumentation, HookClass hook, SpanTransformer transformer) {}

    // Under the lock of this class.
    private static @Nullable HookClass definedHook;
    private static @Nullable Installed installed;
    private static volatile @Nullable OtelBridge bridge;

    private final Installed shared;
    private final Selector selector;

    private Instrumenter(Installed shared, SpanPatterns patterns) {
        this.shared = shared;
        selector = new Selector(patterns, new Findings());
    }

    /**
     * Instruments the classes that are loaded, and those to come.
     *
     * @throws UnsupportedOperationException if this JVM allows none of it
     */
    public static synchronized Instrumenter start(SpanPatterns patterns, Instrumentation instrumentation) {
        Installed shared = installed != null ? installed : install(instrumentation);
        installed = shared;
        Instrumenter instrumenter = new Instrumenter(shared, patterns);
        try {
            instrumenter.begin();
        } catch (RuntimeException | Error e) {
            instrumenter.close();
            throw e;
        }
        return instrumenter;
    }

    private static Installed install(Instrumentation instrumentation) {
        HookClass hook;
        try {
            hook = definedHook != null ? definedHook : new HookClass(instrumentation);
        } catch (IOException | ReflectiveOperationException | LinkageError e) {
            throw new UnsupportedOperationException("spans= cannot work in this JVM: " + e, e);
        }
        definedHook = hook;
        JdkAccess.allowRetransformation(instrumentation);
        SpanTransformer transformer = new SpanTransformer(hook);
        hook.set("methods", (Function<String, @Nullable Runnable>) MethodSpan::begin);
        instrumentation.addTransformer(transformer, instrumentation.isRetransformClassesSupported());
        return new Installed(instrumentation, hook, transformer);
    }

    private void begin() {
        if (selector.patterns().hasOpenTelemetry() && bridge == null) {
            connect(shared.hook, new OtelBridge());
        }
        shared.transformer.selectors.add(selector);
        retransform(loaded().stream().filter(selector::wants).toList());
    }

    private static void connect(HookClass hook, @Nullable OtelBridge next) {
        bridge = next;
        hook.set("ends", next == null ? null : (Consumer<Object>) next::ending);
        hook.set("contexts", next == null ? null : (BiConsumer<@Nullable Object, Class<?>>) next::contextSet);
        hook.set("starts", next == null ? null : (Consumer<Object>) next::started);
    }

    private List<Class<?>> loaded() {
        Class<?>[] all = shared.instrumentation.getAllLoadedClasses();
        return Arrays.stream(all)
                .filter(shared.instrumentation::isModifiableClass)
                .toList();
    }

    /** All in one pause, unless the JVM refuses one of them. */
    private void retransform(List<Class<?>> classes) {
        if (classes.isEmpty()) {
            return;
        }
        try {
            shared.instrumentation.retransformClasses(classes.toArray(Class<?>[]::new));
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
            if (classes.size() > 1) {
                classes.forEach(type -> retransform(List.of(type)));
            } else {
                selector.findings()
                        .left(classes.getFirst().getName(), "it was loaded before, and the JVM refused with " + e);
            }
        }
    }

    /** Sentences on the patterns that have matched nothing so far, and the methods that are left as they were. */
    public List<String> warnings() {
        loaded().forEach(selector::noteIfOffLimits);
        List<String> warnings = new ArrayList<>(selector.findings().warnings(selector.patterns()));
        OtelBridge otel = bridge;
        if (otel != null && selector.patterns().hasOpenTelemetry()) {
            warnings.addAll(otel.warnings());
        }
        return warnings;
    }

    /** Restores the methods that no other {@code spans=} matches. Call it once. */
    @Override
    public void close() {
        synchronized (Instrumenter.class) {
            List<Selector> inForce = shared.transformer.selectors;
            inForce.remove(selector);
            OtelBridge otel = bridge;
            if (otel != null
                    && inForce.stream().noneMatch(other -> other.patterns().hasOpenTelemetry())) {
                connect(shared.hook, null);
                otel.endAll();
            }
            if (inForce.isEmpty()) {
                installed = null;
                shared.hook.set("methods", null);
                shared.instrumentation.removeTransformer(shared.transformer);
            }
            retransform(loaded().stream()
                    .filter(type -> selector.findings().hasChanged(type.getName()))
                    .toList());
        }
    }
}
