package dev.sonde.suite;

import java.net.URLStreamHandler;
import java.net.spi.URLStreamHandlerProvider;
import org.jspecify.annotations.Nullable;

/**
 * Lets Sonde's module read the class path, where Surefire and IDEs put JUnit when they test a modular program.
 *
 * <p>JUnit's search for listeners then loads {@link SuiteListener}, only to skip it as part of a named module. If the
 * module cannot read the listener's interface, that loading fails, and no test runs at all. A descriptor cannot ask
 * for the class path, so code must, and this is the one hook that comes in time: the search opens a {@code jar:} URL,
 * and the JDK makes these providers before the first such URL. On the class path it is never loaded.
 */
public final class ClassPathReader extends URLStreamHandlerProvider {
    public ClassPathReader() {
        ClassLoader loader = ClassPathReader.class.getClassLoader();
        if (loader != null) {
            ClassPathReader.class.getModule().addReads(loader.getUnnamedModule());
        }
    }

    /** It handles no protocol. */
    @Override
    public @Nullable URLStreamHandler createURLStreamHandler(String protocol) {
        return null;
    }
}
