package dev.sonde.command;

import dev.sonde.engine.Engine;
import dev.sonde.engine.Recording;

/** Records from the JVM's start to its end. */
final class Agent {
    private Agent() {}

    static void start(String text) {
        // The program may later point System.err at its standard output, or at a log that is closed by the end.
        Messages messages = new Messages(System.err);
        try {
            AgentOptions options = AgentOptions.parse(text);
            Output output = options.output();
            output.check();
            Recording recording = Engine.start(options.request());
            Runtime.getRuntime().addShutdownHook(new Finish(recording, output, messages));
        } catch (RuntimeException e) {
            // An exception out of premain would abort the JVM with a dump.
            messages.failure(e);
            System.exit(Entry.REFUSED);
        }
    }

    private static final class Finish extends Thread {
        private final Recording recording;
        private final Output output;
        private final Messages messages;

        Finish(Recording recording, Output output, Messages messages) {
            super("sonde-finish");
            Engine.leaveOut(this);
            this.recording = recording;
            this.output = output;
            this.messages = messages;
        }

        @Override
        public void run() {
            output.deliver(recording.stop(), messages);
        }
    }
}
