package dev.sonde.command;

import dev.sonde.engine.Engine;
import dev.sonde.engine.Recordings;

/** Records from the JVM's start to its end. */
final class Agent {
    /** The property by which {@code run} says that the program is started for the profile's sake. */
    static final String REQUIRED = "sonde.required";

    private Agent() {}

    /** Only a fault in its own options stops the program. An exception out of here would abort the JVM with a dump. */
    static void start(String text) {
        // The program may later point System.err at its standard output, or at a log that is closed by the end.
        Messages messages = new Messages(System.err);
        AgentOptions options;
        try {
            options = AgentOptions.parse(text);
            options.output().check(options.metrics());
        } catch (RuntimeException e) {
            messages.failure(e);
            System.exit(Entry.REFUSED);
            return;
        }
        try {
            options.fleet().warnings().forEach(messages::say);
            record(options, messages);
        } catch (RuntimeException | LinkageError e) {
            messages.failure(e);
            if (Boolean.getBoolean(REQUIRED)) {
                System.exit(Entry.REFUSED);
            }
            messages.say("The program runs unprofiled.");
        }
    }

    private static void record(AgentOptions options, Messages messages) {
        Runnable atExit;
        if (options.fleet().isPeriodic()) {
            atExit = Periods.start(options, messages)::finish;
        } else {
            atExit = new Whole(Recordings.start(options.requests()), options.output(), messages);
        }
        Thread finish = new Thread(atExit, "sonde-finish");
        Engine.leaveOut(finish);
        Runtime.getRuntime().addShutdownHook(finish);
    }

    private record Whole(Recordings recordings, Output output, Messages messages) implements Runnable {
        @Override
        public void run() {
            output.deliver(recordings.stop(), messages);
        }
    }
}
