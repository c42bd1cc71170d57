package dev.sonde.testing;

import dev.sonde.Sonde;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** An application that bundles its own copy of Sonde, as one in a servlet container does. */
public final class Deployment implements AutoCloseable {
    private final URLClassLoader loader;

    public Deployment() throws IOException {
        URL sonde = Sonde.class.getProtectionDomain().getCodeSource().getLocation();
        URL[] path = {sonde, Jvm.testClasses().toUri().toURL()};
        loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
    }

    /** An instance of this deployment's own copy of a public class, which may use only the JDK, Sonde and tests. */
    @SuppressWarnings("unchecked")
    public <T> T make(Class<? extends T> type) throws ReflectiveOperationException {
        return (T) loader.loadClass(type.getName()).getConstructor().newInstance();
    }

    public ClassLoader loader() {
        return loader;
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }
}
