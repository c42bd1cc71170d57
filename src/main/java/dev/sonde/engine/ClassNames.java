package dev.sonde.engine;

import java.util.regex.Pattern;

/** Gives classes names that are the same in every run, so that profiles can be compared. */
final class ClassNames {
    /** Kept apart so that the patterns are compiled only if a name needs them. */
    private static final class Generated {
        /** The VM adds its address to the name of a hidden class. */
        static final Pattern ADDRESS = Pattern.compile("[+.]0x\\p{XDigit}+$");

        /** Proxies, and the modules that hold them, are numbered in the order in which they are made. */
        static final Pattern PROXY = Pattern.compile("(?<=\\$Proxy)\\d+$|(?<=jdk\\.proxy)\\d+(?=\\.\\$Proxy\\d+$)");

        /** The common bytecode libraries end their subclasses' names in a random word. */
        static final Pattern RANDOM = Pattern.compile(
                "(?<=\\$ByteBuddy|\\$MockitoMock|\\$HibernateProxy|\\$auxiliary)\\$\\w+|(?<=CGLIB)\\$\\$\\p{XDigit}+");
    }

    private ClassNames() {}

    /** From the VM's form, such as {@code a/B$$Lambda+0x00007f00}, to {@code a.B$$Lambda}. */
    static String readable(String internal) {
        String name = internal.replace('/', '.');
        if (name.contains("0x")) {
            name = Generated.ADDRESS.matcher(name).replaceFirst("");
        }
        if (name.indexOf('$') >= 0) {
            name = Generated.PROXY.matcher(name).replaceAll("");
            name = Generated.RANDOM.matcher(name).replaceAll("");
        }
        return name;
    }
}
