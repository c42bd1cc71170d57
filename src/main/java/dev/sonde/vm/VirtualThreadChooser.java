package dev.sonde.vm;

import dev.sonde.core.Observer.Choice;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Takes a few of all virtual threads, each time the next ones, at a cost that does not grow with their number. */
public final class VirtualThreadChooser {
    private final VirtualThreadSets containers;
    private final SplittableRandom random = new SplittableRandom();
    private IdentityHashMap<Set<?>, Iterator<?>> cursors = new IdentityHashMap<>();

    public VirtualThreadChooser(VirtualThreadSets containers) {
        this.containers = containers;
    }

    public Choice choose(int atMost) {
        List<Set<?>> sets = containers.sets();
        long all = 0;
        for (Set<?> set : sets) {
            all += set.size();
        }
        List<Thread> chosen = new ArrayList<>();
        double stride = Math.max(1, (double) all / atMost);
        double ahead = random.nextDouble(stride);
        IdentityHashMap<Set<?>, Iterator<?>> kept = new IdentityHashMap<>();
        for (Set<?> set : sets) {
            Iterator<?> cursor = cursors.get(set);
            int size = set.size();
            for (; ahead < size && chosen.size() < atMost; ahead += stride) {
                cursor = cursor != null && cursor.hasNext() ? cursor : set.iterator();
                if (cursor.hasNext() && cursor.next() instanceof Thread thread && thread.isVirtual()) {
                    chosen.add(thread);
                }
            }
            ahead = Math.max(0, ahead - size);
            if (cursor != null) {
                kept.put(set, cursor);
            }
        }
        cursors = kept;
        return new Choice(chosen, stride);
    }
}
