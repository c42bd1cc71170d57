package dev.sonde.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Serves all the {@code spans=} that are in force at once, so that a method which two of them match is timed once. */
final class SpanTransformer implements ClassFileTransformer {
    final List<Selector> selectors = new CopyOnWriteArrayList<>();

    private final HookClass hook;

    SpanTransformer(HookClass hook) {
        this.hook = hook;
        // This loads what the first lines of transform need, which would otherwise be loaded in a circle.
        var _ = Selector.offLimits(getClass().getModule(), getClass().getName());
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String internalName,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        String name = internalName == null ? "" : internalName.replace('/', '.');
        if (Selector.offLimits(module, name) != null) {
            return null;
        }
        List<Selector> concerned = new ArrayList<>();
        try {
            if (internalName == null) {
                // A class loader need not say which class it defines.
                String found = DeclaredMethod.outlineOf(classFile).getClassName();
                return transform(module, loader, found, redefined, domain, classFile);
            }
            return rewrite(name, loader, classFile, concerned);
        } catch (RuntimeException e) {
            for (Selector selector : concerned) {
                selector.findings().left(name, Objects.requireNonNullElse(e.getMessage(), e.toString()));
            }
            return null;
        }
    }

    private byte @Nullable [] rewrite(
            String name, @Nullable ClassLoader loader, byte[] classFile, List<Selector> concerned) {
        List<DeclaredMethod> methods = new ArrayList<>();
        boolean bridged = false;
        for (Selector selector : selectors) {
            List<DeclaredMethod> chosen = selector.choose(name, classFile, null);
            boolean bridges = selector.bridges(name);
            if (bridges && OtelClass.isSpan(name)) {
                selector.findings().matched(List.of(SpanPatterns.OTEL));
            }
            if (bridges || !chosen.isEmpty()) {
                concerned.add(selector);
                if (!selector.findings().mayChange(name)) {
                    throw new IllegalStateException("too many classes match");
                }
                methods.addAll(chosen);
                bridged |= bridges;
            }
        }
        if (concerned.isEmpty()) {
            return null;
        }
        if (!hook.isVisibleTo(loader)) {
            throw new IllegalStateException("its class loader hides a part of java.lang");
        }
        byte[] changed = bridged ? OtelClass.of(classFile, hook) : classFile;
        return methods.isEmpty()
                ? changed
                : TimedClass.of(changed, methods, hook, method -> {
                    for (Selector selector : concerned) {
                        selector.findings().left(name + '.' + method, "too large");
                    }
                });
    }
}
