package dev.sonde.cli;

import dev.sonde.agent.Messages;
import dev.sonde.attach.Target;
import dev.sonde.attach.Targets;
import dev.sonde.report.TerminalText;
import java.util.List;
import java.util.OptionalInt;

/** What a command prints when it is given no JVM. */
final class JvmList {
    private static final String ROW = "%8s  %4s  %s";
    private static final int MAX_COMMAND = 100;

    private JvmList() {}

    static void print() {
        List<Target> all = Targets.all();
        StandardOutput.println(ROW.formatted("PID", "Java", "Program"));
        all.forEach(target -> StandardOutput.println(row(target)));
        if (all.isEmpty()) {
            new Messages(System.err).say("No other JVM is running as this user.");
        }
    }

    private static String row(Target target) {
        OptionalInt version = target.version();
        String command = target.command();
        String brief = command.length() > MAX_COMMAND ? command.substring(0, MAX_COMMAND) + "..." : command;
        String hindrance = target.hindrance();
        return TerminalText.line(ROW.formatted(
                target.pid(),
                version.isPresent() ? Integer.toString(version.getAsInt()) : "?",
                hindrance.isEmpty() ? brief : '[' + hindrance + "] " + brief));
    }
}
