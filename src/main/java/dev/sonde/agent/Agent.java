package dev.sonde.agent;

import dev.sonde.io.Windows;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Records from the JVM's start to its end. */
public final class Agent {
    /** The exit code for anything that is refused before the program runs. */
    public static final int REFUSED = 2;

    /** The property by which {@code run} says that the program is started for the profile's sake. */
    public static final String REQUIRED = "sonde.required";

    private Agent() {}

    /** Only a fault in its own options stops the program. An exception out of here would abort the JVM with a dump. */
    public static void start(String text, @Nullable Instrumentation instrumentation) {
        if (JvmReports.isForVersionAlone()) {
            return;
        }
        if (JvmReports.isUnderCommand() && instrumentation != null) {
            NativeAccessGrant.toSonde(instrumentation);
        }
        // The program may later point System.err at its standard output, or at a log that is closed by the end.
        Messages messages = JvmReports.messages();
        AgentOptions options;
        try {
            options = AgentOptions.parse(Windows.isRunning() ? TypedOptions.of(text) : text);
            options.output().check(options.metrics());
        } catch (RuntimeException e) {
            messages.failure(e);
            System.exit(REFUSED);
            return;
        }
        try {
            for (String warning : options.fleet().warnings()) {
                messages.say(warning);
            }
            Schedule.begin(options, instrumentation, messages);
        } catch (RuntimeException | LinkageError e) {
            messages.failure(e);
            if (Boolean.getBoolean(REQUIRED)) {
                System.exit(REFUSED);
            }
            messages.say("The program runs unprofiled.");
        }
    }
}
