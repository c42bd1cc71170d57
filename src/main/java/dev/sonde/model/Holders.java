package dev.sonde.model;

import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;

/** Turns a profile of the waits for locks into one of what their owners were doing. */
public final class Holders {
    static final String NOTE = "Each wait is charged to the stack of the thread that held the lock.";

    private Holders() {}

    /** A sample keeps the waiter's time, labels and spans, and the lock's class as its innermost frame. */
    public static ProfileData of(ProfileData waits) {
        if (waits.metric() != Metric.LOCK) {
            throw new IllegalStateException(
                    "Only a lock profile has holders, and this one is of " + waits.metric() + ". Record lock.");
        }
        if (areShown(waits)) {
            return waits;
        }
        StackMerger stacks = new StackMerger();
        List<Event> events = new ArrayList<>();
        for (Event wait : waits.events()) {
            Origin waiter = wait.origin();
            Holder holder = waiter.holder();
            Stack stack = holder == null ? stacks.call(null, Holder.UNKNOWN) : stacks.move(holder.stack());
            Frame lock = wait.stack().frame();
            Origin owner = holder == null
                    ? Origin.UNKNOWN
                    : new Origin(holder.threadId(), holder.threadName(), holder.state(), waiter.labels());
            events.add(wait.in(lock.kind() == Kind.TYPE ? stacks.call(stack, lock) : stack)
                    .of(owner.labelled(waiter.labels()).within(waiter.spans())));
        }
        List<String> notes = new ArrayList<>(waits.provenance().notes());
        notes.add(NOTE);
        return waits.with(events).with(waits.provenance().withNotes(notes));
    }

    public static boolean areShown(ProfileData data) {
        return data.provenance().notes().contains(NOTE);
    }
}
