package dev.sonde.inspect;

import dev.sonde.model.JshellValueLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What was seen of one thread.
 *
 * @param frames innermost first
 * @param notes each says what is missing, and how to get it
 * @param waits lines on the lock that it waits for
 */
public record Inspection(
        long threadId,
        String threadName,
        boolean virtual,
        Thread.State state,
        List<Activation> frames,
        List<String> notes,
        List<String> waits) {
    private static final int MAX_ECHOED_LINES = 150;

    public Inspection {
        frames = List.copyOf(frames);
        notes = List.copyOf(notes);
        waits = List.copyOf(waits);
    }

    Inspection(Thread thread, Thread.State state, List<Activation> frames, List<String> notes) {
        this(thread.threadId(), thread.getName(), thread.isVirtual(), state, frames, notes, List.of());
    }

    public Inspection withoutNotes() {
        return new Inspection(threadId, threadName, virtual, state, frames, List.of(), waits);
    }

    Inspection waiting(List<String> lines) {
        return new Inspection(threadId, threadName, virtual, state, frames, notes, lines);
    }

    /** In jshell's echo the notes stay, and the outer frames go. */
    public String text(JshellValueLimit limit) {
        List<String> stack = new ArrayList<>();
        for (Activation activation : frames) {
            stack.add("  at " + plain(activation.frame().toString()));
            append(stack, activation.arguments());
            append(stack, activation.locals());
        }
        return limit.fit(
                () -> String.join("\n", around(stack)),
                Math.min(stack.size(), MAX_ECHOED_LINES),
                rows -> around(stack.subList(0, Math.min(rows, stack.size()))));
    }

    private List<String> around(List<String> stack) {
        List<String> lines = new ArrayList<>();
        lines.add('"' + Values.escaped(threadName, '"') + "\" #" + threadId + (virtual ? " virtual " : " ") + state);
        lines.addAll(waits);
        lines.addAll(stack);
        notes.forEach(note -> lines.add(plain(note)));
        return lines;
    }

    private static void append(List<String> lines, Map<String, String> variables) {
        variables.forEach((name, value) -> lines.add("      " + plain(name) + " = " + value));
    }

    private static String plain(String name) {
        return Values.escaped(name, '\\');
    }
}
