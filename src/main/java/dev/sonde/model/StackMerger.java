package dev.sonde.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves the stacks of several tables into one, so that equal stacks are identical again. */
public final class StackMerger {
    private final StackTable table = new StackTable(Integer.MAX_VALUE);
    private final IdentityHashMap<Stack, Stack> moved = new IdentityHashMap<>();

    /** The same samples, with stacks of this merger's table. */
    public List<Event> events(List<Event> events) {
        List<Event> all = new ArrayList<>(events.size());
        for (Event e : events) {
            all.add(e.in(move(e.stack())));
        }
        return all;
    }

    Stack call(@Nullable Stack caller, Frame frame) {
        return table.call(caller, frame);
    }

    Stack move(Stack innermost) {
        Stack known = moved.get(innermost);
        return known != null ? known : copy(innermost, moveCallers(innermost));
    }

    private @Nullable Stack moveCallers(Stack innermost) {
        Deque<Stack> unknown = new ArrayDeque<>();
        Stack stack = innermost.caller();
        for (; stack != null && !moved.containsKey(stack); stack = stack.caller()) {
            unknown.push(stack);
        }
        Stack caller = stack == null ? null : moved.get(stack);
        for (Stack callee : unknown) {
            caller = copy(callee, caller);
        }
        return caller;
    }

    private Stack copy(Stack stack, @Nullable Stack caller) {
        Stack copy = table.call(caller, stack.frame());
        moved.put(stack, copy);
        return copy;
    }
}
