package dev.sonde.engine;

import dev.sonde.store.Event;
import dev.sonde.store.SampleStore;
import dev.sonde.store.StackMerger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * What a recording keeps: everything, or with a window, the last stretch. That is kept in slices with stores of their
 * own, so that the stacks, names and labels of an old slice go with it.
 */
final class History {
    private static final int SLICES = 8;

    /** @param from by {@link System#nanoTime()} */
    record Stretch(long from, List<Event> events, Account account) {}

    private record Slice(Meter opening, SampleStore store, Account account) {}

    private final Request request;
    private final long epoch;
    private final Deque<Slice> slices = new ArrayDeque<>();

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    History(Request request, long epoch, Meter opening) {
        this.request = request;
        this.epoch = epoch;
        turn(opening);
    }

    SampleStore store() {
        return slices.getLast().store;
    }

    Account account() {
        return slices.getLast().account;
    }

    boolean isDue(long now) {
        return request.hasWindow() && now - slices.getLast().opening.time() >= request.window() / SLICES;
    }

    /** Begins a slice, and drops those that have left the window. */
    void turn(Meter now) {
        slices.add(new Slice(now, newStore(), new Account(request)));
        Slice oldest = slices.removeFirst();
        while (!slices.isEmpty() && now.time() - slices.getFirst().opening.time() >= request.window()) {
            oldest = slices.removeFirst();
        }
        slices.addFirst(oldest);
    }

    /** Drops the current slice's stacks and samples, and keeps its account. */
    void renewStore() {
        Slice last = slices.removeLast();
        slices.add(new Slice(last.opening, newStore(), last.account));
    }

    private SampleStore newStore() {
        return SampleStore.oneOf(request.hasWindow() ? SLICES : 1);
    }

    /** What is kept of the time between a recording's beginning and now. */
    Stretch until(Meter now, long beginning) {
        long from = request.hasWindow() ? Math.max(beginning, now.time() - request.window()) : beginning;
        List<Slice> all = List.copyOf(slices);
        List<Event> events = new ArrayList<>();
        Account sum = new Account(request);
        for (int i = 0; i < all.size(); i++) {
            Slice slice = all.get(i);
            Meter end = i + 1 < all.size() ? all.get(i + 1).opening : now;
            Meter used = end.since(slice.opening);
            boolean cut = from != beginning && from > slice.opening.time();
            if (cut && i + 1 < all.size() && (from >= end.time() || slice.store.hasMerged())) {
                // Merged samples cannot be cut at an instant, so the stretch begins after them.
                from = Math.max(from, end.time());
                continue;
            }
            for (Event event : slice.store.events()) {
                if (event.count() > 1 || event.epochNanos() >= epoch + from) {
                    events.add(event);
                }
            }
            double part = cut ? (double) (end.time() - from) / (double) used.time() : 1;
            sum.add(slice.account, used, part, slice.store.droppedLabels());
        }
        return new Stretch(from, all.size() == 1 ? events : new StackMerger().events(events), sum);
    }
}
