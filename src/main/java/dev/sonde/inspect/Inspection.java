package dev.sonde.inspect;

import java.util.List;
import java.util.Map;

/**
 * What was seen of one thread.
 *
 * @param frames innermost first
 * @param notes each says what is missing, and how to get it
 */
public record Inspection(
        long threadId,
        String threadName,
        boolean virtual,
        Thread.State state,
        List<Activation> frames,
        List<String> notes) {
    public Inspection {
        frames = List.copyOf(frames);
        notes = List.copyOf(notes);
    }

    Inspection(Thread thread, Thread.State state, List<Activation> frames, List<String> notes) {
        this(thread.threadId(), thread.getName(), thread.isVirtual(), state, frames, notes);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        text.append('"').append(Values.escaped(threadName, '"')).append("\" #").append(threadId);
        text.append(virtual ? " virtual " : " ").append(state);
        for (Activation activation : frames) {
            text.append("\n  at ").append(plain(activation.frame().toString()));
            append(text, activation.arguments());
            append(text, activation.locals());
        }
        notes.forEach(note -> text.append('\n').append(plain(note)));
        return text.toString();
    }

    private static void append(StringBuilder text, Map<String, String> variables) {
        variables.forEach((name, value) ->
                text.append("\n      ").append(plain(name)).append(" = ").append(value));
    }

    private static String plain(String name) {
        return Values.escaped(name, '\\');
    }
}
