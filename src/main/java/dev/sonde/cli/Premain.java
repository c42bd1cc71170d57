package dev.sonde.cli;

import dev.sonde.agent.Agent;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code -javaagent} enters the jar. It is compiled for Java 8 as {@link Main} is, but is apart from it: the launcher
 * loads the types in a main class's public methods, and a runtime may lack {@code java.instrument}.
 */
public final class Premain {
    private Premain() {}

    /** An old JVM may inherit the agent from the environment, and its program must still run. */
    public static void premain(@Nullable String options, @Nullable Instrumentation instrumentation) {
        if (Main.isRecentJava(", so the program runs unprofiled.")) {
            Agent.start(options == null ? "" : options, instrumentation);
        }
    }
}
