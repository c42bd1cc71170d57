package dev.sonde.agent;

import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Roots each stack in a frame that names its thread. Threads of one name share a root. */
public final class ThreadRoots {
    private final StackTable table = new StackTable(Integer.MAX_VALUE);
    private final Map<String, Map<Stack, Stack>> rootedByThread = new HashMap<>();

    private ThreadRoots() {}

    public static ProfileData add(ProfileData data) {
        ThreadRoots roots = new ThreadRoots();
        return data.with(data.events().stream().map(roots::rooted).toList());
    }

    private Event rooted(Event event) {
        Stack stack = rooted(event.stack(), event.threadName().isEmpty() ? "unnamed thread" : event.threadName());
        return event.in(stack);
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
