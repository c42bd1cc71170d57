package dev.sonde.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The class loaders that the calling thread can see, and the classes that they give by name. */
final class Loaders {
    private static final Set<String> LISTED_PROTOCOLS = Set.of("file", "jar", "jrt");

    private final Set<ClassLoader> loaders = new LinkedHashSet<>();
    private final Set<ModuleLayer> layers = new LinkedHashSet<>();
    private final List<Class<?>> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                    .distinct()
                    .toList());

    Loaders() {
        Optional.ofNullable(Thread.currentThread().getContextClassLoader()).ifPresent(loaders::add);
        for (Class<?> caller : callers) {
            Optional.ofNullable(caller.getClassLoader()).ifPresent(loaders::add);
            Optional.ofNullable(caller.getModule().getLayer()).ifPresent(layers::add);
        }
        loaders.add(ClassLoader.getSystemClassLoader());
        layers.add(ModuleLayer.boot());
    }

    List<String> callers() {
        return callers.stream().map(Class::getName).toList();
    }

    boolean foundBy(ClassFiles search) {
        return search.foundOnClassPath() || loaders.stream().anyMatch(search::foundIn) || search.foundIn(layers);
    }

    /** Whether the class has a class file that no listing shows, as in jshell and a program run from source. */
    boolean isInMemory(String className) {
        for (ClassLoader loader : loaders) {
            URL file = loader.getResource(CodeSource.entryOf(className));
            if (file != null) {
                return !LISTED_PROTOCOLS.contains(file.getProtocol());
            }
        }
        return false;
    }

    /** From the class's file, or else from the class itself. */
    Optional<ClassOutline> outline(String className) {
        return loaders.stream()
                .flatMap(loader -> read(loader, className).stream())
                .findFirst()
                .or(() -> loaders.stream()
                        .flatMap(loader -> reflect(loader, className).stream())
                        .findFirst());
    }

    private static Optional<ClassOutline> read(ClassLoader loader, String className) {
        try (InputStream in = loader.getResourceAsStream(CodeSource.entryOf(className))) {
            return in == null ? Optional.empty() : ClassOutline.read(in.readAllBytes());
        } catch (IOException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static Optional<ClassOutline> reflect(ClassLoader loader, String className) {
        try {
            return Optional.of(ClassOutline.reflect(Class.forName(className, false, loader)));
        } catch (ClassNotFoundException | LinkageError | IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
