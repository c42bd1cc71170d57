package dev.sonde.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Set;

/**
 * Does what {@code --enable-native-access} would, for the JVMs that a command starts. The flag cannot be in their
 * environment, since a JVM before 17 would refuse to start.
 */
public final class NativeAccessGrant {
    private NativeAccessGrant() {}

    /** {@code java.lang} is opened to a copy of this class in a loader of its own, and so not to the program. */
    static void toSonde(Instrumentation instrumentation) {
        Class<?> own = NativeAccessGrant.class;
        URL[] jar = {own.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(jar, null)) {
            Map<String, Set<Module>> opens = Map.of(Module.class.getPackageName(), Set.of(loader.getUnnamedModule()));
            instrumentation.redefineModule(Module.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
            loader.loadClass(own.getName()).getMethod("to", Module.class).invoke(null, own.getModule());
        } catch (IOException | ReflectiveOperationException _) {
            // This JDK will warn or refuse, as it would for any library.
        }
    }

    /** Needs {@code java.lang} to be open to this class. */
    public static void to(Module module) throws ReflectiveOperationException {
        Method enable = Module.class.getDeclaredMethod(
                module.isNamed() ? "implAddEnableNativeAccess" : "implAddEnableNativeAccessToAllUnnamed");
        enable.setAccessible(true);
        enable.invoke(module);
    }
}
