package dev.sonde.agent;

import dev.sonde.report.TerminalText;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/** What the agent and the command say for themselves, set apart from what the program prints. */
public record Messages(PrintStream err) {
    public void say(String line) {
        err.println("sonde: " + TerminalText.line(line));
    }

    public void show(String text) {
        err.println(text);
    }

    /** Gives the message alone where it was written for users, and the stack trace of a defect. */
    public void failure(Throwable e) {
        boolean expected = e instanceof IllegalArgumentException
                || e instanceof IllegalStateException
                || e instanceof UnsupportedOperationException
                || e instanceof UncheckedIOException;
        String message = e.getMessage();
        if (expected && message != null) {
            say(message);
        } else {
            say("this is a defect in Sonde:");
            e.printStackTrace(err);
        }
    }
}
