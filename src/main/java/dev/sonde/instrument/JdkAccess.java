package dev.sonde.instrument;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Gets into a package of the JDK, with or without native access. Sonde may share its module with the program, so the
 * package is opened only to a class loader that is made for the purpose.
 */
final class JdkAccess extends ClassLoader {
    /** A copy of it is the one class of that loader. */
    public static final class Key {
        private Key() {}

        public static Lookup lookup() {
            return MethodHandles.lookup();
        }
    }

    private JdkAccess() {
        super("sonde-access", null);
    }

    static Lookup into(Class<?> type, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        byte[] bytes = classFile(Key.class);
        Class<?> key = new JdkAccess().defineClass(null, bytes, 0, bytes.length);
        Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(key.getModule()));
        instrumentation.redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        return MethodHandles.privateLookupIn(
                type, (Lookup) Objects.requireNonNull(key.getMethod("lookup").invoke(null)));
    }

    /**
     * Does what {@code Can-Retransform-Classes} in the jar's manifest would. There it would cost every run a further JVMTI
     * environment; this way the JDK makes that when it is first needed.
     */
    static void allowRetransformation(Instrumentation instrumentation) {
        if (instrumentation.isRetransformClassesSupported()) {
            return;
        }
        try {
            Class<?> type = instrumentation.getClass();
            into(type, instrumentation)
                    .findVarHandle(type, "mEnvironmentSupportsRetransformClasses", boolean.class)
                    .setVolatile(instrumentation, true);
        } catch (IOException | ReflectiveOperationException _) {
            // Classes are then instrumented only as they are loaded, and the earlier ones are named.
        }
    }

    static byte[] classFile(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream('/' + type.getName().replace('.', '/') + ".class")) {
            if (in == null) {
                throw new IOException(type.getName() + " has no class file");
            }
            return in.readAllBytes();
        }
    }
}
