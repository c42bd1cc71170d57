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
            Recordings recordings = Recordings.start(options.requests());
            Runtime.getRuntime().addShutdownHook(new Finish(recordings, output, messages));
        } catch (RuntimeException e) {
            // An exception out of premain would abort the JVM with a dump.
            messages.failure(e);
            System.exit(Entry.REFUSED);
        }
    }

    private static final class Finish extends Thread {
        private final Recordings recordings;
        private final Output output;
        private final Messages messages;

        Finish(Recordings recordings, Output output, Messages messages) {
            super("sonde-finish");
            Engine.leaveOut(this);
            this.recordings = recordings;
            this.output = output;
            this.messages = messages;
        }

        @Override
        public void run() {
            output.deliver(recordings.stop(), messages);
        }
    }
}
