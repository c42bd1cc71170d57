package dev.sonde.cli;

import dev.sonde.agent.Agent;
import org.jspecify.annotations.Nullable;

/** Where the JVM enters the jar. The build compiles this class for Java 8, so that an old JVM can be told so. */
public final class Main {
    static final int OLDEST_JAVA = 22;

    static final int REFUSED = Agent.REFUSED;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(isRecentJava(".") ? SondeCommand.execute(arguments) : REFUSED);
    }

    /** Where the native library starts the agent, for a program whose AOT cache {@code -javaagent} would spoil. */
    public static void premain(@Nullable String options) {
        Premain.premain(options, null);
    }

    static boolean isRecentJava(String otherwise) {
        String version = System.getProperty("java.specification.version");
        if (version.startsWith("1.") || Integer.parseInt(version) < OLDEST_JAVA) {
            System.err.println("sonde: Java " + OLDEST_JAVA + " or newer is needed, but "
                    + System.getProperty("java.home") + " is Java " + version + otherwise);
            return false;
        }
        return true;
    }
}
