package dev.sonde.command;

import org.jspecify.annotations.Nullable;

/** Where the JVM enters the jar. The build compiles this one class for Java 8, so that an old JVM can be told so. */
public final class Entry {
    static final int OLDEST_JAVA = 22;

    /** The exit code for anything that is refused before the program runs. */
    static final int REFUSED = 2;

    private Entry() {}

    public static void main(String[] arguments) {
        requireRecentJava();
        System.exit(SondeCommand.execute(arguments));
    }

    public static void premain(@Nullable String options) {
        requireRecentJava();
        Agent.start(options == null ? "" : options);
    }

    private static void requireRecentJava() {
        String version = System.getProperty("java.specification.version");
        if (version.startsWith("1.") || Integer.parseInt(version) < OLDEST_JAVA) {
            System.err.println("sonde: Java " + OLDEST_JAVA + " or newer is needed, but "
                    + System.getProperty("java.home") + " is Java " + version + ".");
            System.exit(REFUSED);
        }
    }
}
