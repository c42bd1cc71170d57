package dev.sonde.command;

import dev.sonde.engine.Engine;
import dev.sonde.engine.Recordings;

/** Records from the JVM's start to its end. */
final class Agent {
    private Agent() {}

    static void start(String text) {
        // The program may later point System.err at its standard output, or at a log that is closed by the end.
        Messages messages = new Messages(System.err);
        try {
            AgentOptions options = AgentOptions.parse(text);
            Output output = options.output();
            output.check(options.metrics());
            Runnable atExit;
            if (options.fleet().isPeriodic()) {
                atExit = Periods.start(options, messages)::finish;
            } else {
                atExit = new Whole(Recordings.start(options.requests()), output, messages);
            }
            Thread finish = new Thread(atExit, "sonde-finish");
            Engine.leaveOut(finish);
            Runtime.getRuntime().addShutdownHook(finish);
        } catch (RuntimeException e) {
            // An exception out of premain would abort the JVM with a dump.
            messages.failure(e);
            System.exit(Entry.REFUSED);
        }
    }

    private record Whole(Recordings recordings, Output output, Messages messages) implements Runnable {
        @Override
        public void run() {
            output.deliver(recordings.stop(), messages);
        }
    }
}
