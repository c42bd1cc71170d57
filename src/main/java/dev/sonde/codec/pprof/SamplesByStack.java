package dev.sonde.codec.pprof;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.model.Stack;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Samples in the order of their stacks' first appearance. Their fields are copied into that order, since visiting the
 * samples themselves in it would miss the processor's cache each time.
 */
final class SamplesByStack {
    private static final int WEIGHT = 0;
    private static final int COUNT = 1;
    private static final int TIME = 2;
    private static final int INDICES = 3;
    private static final int FIELDS = 4;

    private final List<Stack> stacks = new ArrayList<>();
    private final List<Origin> origins = new ArrayList<>();
    private final List<Flaw> flaws = new ArrayList<>();
    private final int[] ends;
    private final long[] rows;

    SamplesByStack(List<Event> events) {
        IdentityHashMap<Object, Integer> indices = new IdentityHashMap<>();
        int[] groups = new int[events.size()];
        for (int i = 0; i < groups.length; i++) {
            groups[i] = index(events.get(i).stack(), stacks, indices);
        }
        ends = new int[stacks.size() + 1];
        for (int group : groups) {
            ends[group + 1]++;
        }
        for (int i = 1; i < ends.length; i++) {
            ends[i] += ends[i - 1];
        }
        rows = new long[Math.multiplyExact(groups.length, FIELDS)];
        IdentityHashMap<Object, Integer> others = new IdentityHashMap<>();
        for (int i = 0; i < groups.length; i++) {
            Event event = events.get(i);
            int row = ends[groups[i]]++ * FIELDS;
            rows[row + WEIGHT] = event.weight();
            rows[row + COUNT] = event.count();
            rows[row + TIME] = event.epochNanos();
            rows[row + INDICES] = ((long) index(event.origin(), origins, others) << Integer.SIZE)
                    | index(event.flaw(), flaws, others);
        }
    }

    private static <T> int index(T value, List<T> all, IdentityHashMap<Object, Integer> indices) {
        Integer index = indices.get(value);
        if (index != null) {
            return index;
        }
        indices.put(value, all.size());
        all.add(value);
        return all.size() - 1;
    }

    List<Stack> stacks() {
        return stacks;
    }

    /** The row after the last of this stack's. */
    int end(int stack) {
        return ends[stack];
    }

    Event event(int stack, int row) {
        int at = row * FIELDS;
        return new Event(
                stacks.get(stack),
                rows[at + WEIGHT],
                rows[at + COUNT],
                rows[at + TIME],
                origins.get((int) (rows[at + INDICES] >>> Integer.SIZE)),
                flaws.get((int) rows[at + INDICES]));
    }
}
