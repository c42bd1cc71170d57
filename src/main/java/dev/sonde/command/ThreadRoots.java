package dev.sonde.command;

import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Frame;
import dev.sonde.store.Stack;
import dev.sonde.store.StackTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Roots each stack in a frame that names its thread. Threads of one name share a root. */
final class ThreadRoots {
    private final StackTable table = new StackTable(Integer.MAX_VALUE);
    private final Map<String, Map<Stack, Stack>> rootedByThread = new HashMap<>();

    private ThreadRoots() {}

    static Dataset add(Dataset data) {
        ThreadRoots roots = new ThreadRoots();
        return data.with(data.events().stream().map(roots::rooted).toList());
    }

    private Event rooted(Event event) {
        Stack stack = rooted(event.stack(), event.threadName().isEmpty() ? "unnamed thread" : event.threadName());
        return new Event(stack, event.weight(), event.count(), event.epochNanos(), event.origin(), event.flaw());
    }

    private Stack rooted(Stack innermost, String thread) {
        Map<Stack, Stack> known = rootedByThread.computeIfAbsent(thread, _ -> new IdentityHashMap<>());
        Deque<Stack> unknown = new ArrayDeque<>();
        Stack caller = innermost;
        for (; caller != null && !known.containsKey(caller); caller = caller.caller()) {
            unknown.push(caller);
        }
        Stack rooted = caller == null ? null : known.get(caller);
        if (rooted == null) {
            rooted = table.call(null, Frame.marker(thread));
        }
        for (Stack callee : unknown) {
            rooted = table.call(rooted, callee.frame());
            known.put(callee, rooted);
        }
        return rooted;
    }
}
