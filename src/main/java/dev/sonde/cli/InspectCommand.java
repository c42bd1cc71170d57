package dev.sonde.cli;

import dev.sonde.attach.Connection;
import dev.sonde.attach.Target;
import dev.sonde.attach.Targets;
import dev.sonde.attach.ThreadFilter;
import dev.sonde.report.TerminalText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Print the threads of a running JVM, virtual ones too, with variables if it grants them.",
        customSynopsis = "sonde inspect [-t THREAD]... [--state STATE] [--limit N] PID|NAME",
        footer = {
            "  java -jar sonde.jar inspect 4242",
            "  java -jar sonde.jar inspect -t main -t 'worker-*' app.jar",
            "  java -jar sonde.jar inspect --state blocked 4242"
        })
final class InspectCommand implements Runnable {
    @Option(
            names = {"-t", "--thread"},
            paramLabel = "THREAD",
            description = "Only the thread with this id, or those of this name, in which * matches anything.")
    private List<String> threads = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            description = "Only threads that are runnable, blocked, waiting or timed_waiting.")
    private Thread.@Nullable State state;

    @Option(names = "--limit", paramLabel = "N", description = "The most threads to print (default: 1000).")
    private int limit = 1000;

    @Parameters(paramLabel = "PID|NAME", arity = "0..1", description = AttachCommand.TARGET_HELP)
    private @Nullable String jvm;

    @Override
    public void run() {
        if (limit < 1) {
            throw new IllegalArgumentException("A limit of " + limit + " would print nothing. Give 1 or more.");
        }
        if (jvm == null) {
            throw new IllegalArgumentException("Give a JVM's pid or name. Run attach alone to list the JVMs.");
        }
        Target target = Targets.find(jvm);
        InterruptHandler.expect();
        try (Connection connection = Connection.open(target, AgentJar.own())) {
            connection.inspect(new ThreadFilter(threads, state, limit), text -> {
                if (InterruptHandler.happened()) {
                    throw new IllegalStateException("Interrupted before all threads were printed.");
                }
                StandardOutput.println(TerminalText.lines(text) + '\n');
            });
        }
    }
}
