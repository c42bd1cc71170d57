package dev.sonde.engine;

import dev.sonde.core.Observer;
import dev.sonde.core.Observer.Choice;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.LockClasses;
import dev.sonde.hotspot.LockWaits;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.hotspot.VirtualThreads;
import dev.sonde.openj9.OpenJ9;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the threads for a tick. Of many, it takes a few and weights them by how many there are, so that the cost
 * stays bounded and the total stays right. On HotSpot the core chooses the platform threads itself.
 */
final class ThreadChooser {
    /** At each tick, of platform threads, and as many again of virtual ones. */
    static final int MAX_OBSERVED = 16;

    /** Whether a thread waits for a lock is seen at a glance, so more are looked at than are observed. */
    private static final int MAX_GLANCED = 256;

    /** The list of platform threads is kept this many times as long as it took to make. */
    private static final int LIST_LIFE = 100;

    private final int maxChosen;
    private final VirtualThreads containers;
    private final @Nullable LockWaits lockWaits;
    private final @Nullable LockClasses lockClasses;
    private final SplittableRandom random = new SplittableRandom();

    /** By identity, since the program may override equals. */
    private final Set<Thread> taskThreads = Collections.newSetFromMap(new IdentityHashMap<>());

    private IdentityHashMap<Set<?>, Iterator<?>> cursors = new IdentityHashMap<>();
    private List<Thread> platform = List.of();
    private List<Thread> services = List.of();
    private long listExpiry = System.nanoTime();

    ThreadChooser(Internals internals, Observer observer, boolean ofLocks) throws UnknownVmException {
        maxChosen = ofLocks ? MAX_GLANCED : MAX_OBSERVED;
        containers = new VirtualThreads(internals);
        lockWaits = ofLocks && OpenJ9.IS_RUNNING ? new LockWaits(internals) : null;
        lockClasses = ofLocks && !OpenJ9.IS_RUNNING ? new LockClasses(internals, observer) : null;
    }

    /** The threads that began these recordings' tasks. It comes first in a tick, since the other choices skip them. */
    List<Thread> taskThreads(Iterable<Recording> recordings) {
        List<Thread> chosen = new ArrayList<>();
        taskThreads.clear();
        for (Recording recording : recordings) {
            Thread thread = recording.taskThread();
            if (thread != null && taskThreads.size() < Observer.MAX_TASK_THREADS && taskThreads.add(thread)) {
                consider(thread, chosen);
            }
        }
        return chosen;
    }

    /** The JDK's idle services. */
    List<Thread> services() {
        return services;
    }

    Choice platformThreads() {
        if (OpenJ9.IS_RUNNING || System.nanoTime() - listExpiry >= 0) {
            listPlatformThreads();
        }
        List<Thread> chosen = new ArrayList<>();
        double stride = Math.max(1, (double) platform.size() / (OpenJ9.IS_RUNNING ? maxChosen : MAX_OBSERVED));
        for (double at = random.nextDouble(stride); at < platform.size(); at += stride) {
            if (!taskThreads.contains(platform.get((int) at))) {
                consider(platform.get((int) at), chosen);
            }
        }
        return OpenJ9.IS_RUNNING ? few(chosen, stride) : Choice.NONE;
    }

    private void listPlatformThreads() {
        long start = System.nanoTime();
        List<Thread> program = new ArrayList<>();
        List<Thread> idle = new ArrayList<>();
        for (Thread thread : Threads.platform()) {
            if (!(thread instanceof OwnThread)) {
                (Threads.isIdleService(thread.getName()) ? idle : program).add(thread);
            }
        }
        platform = program;
        services = idle;
        if (lockClasses != null) {
            lockClasses.dropUnloaded();
        }
        // Far longer than any list takes, unless a pause came between.
        listExpiry = start + LIST_LIFE * Math.min(System.nanoTime() - start, 1000L * (program.size() + 10));
    }

    Choice virtualThreads() {
        List<Set<?>> sets = containers.sets();
        long all = 0;
        for (Set<?> set : sets) {
            all += set.size();
        }
        List<Thread> chosen = new ArrayList<>();
        double stride = Math.max(1, (double) all / maxChosen);
        double ahead = random.nextDouble(stride);
        IdentityHashMap<Set<?>, Iterator<?>> kept = new IdentityHashMap<>();
        for (Set<?> set : sets) {
            Iterator<?> cursor = cursors.get(set);
            int size = set.size();
            for (; ahead < size && chosen.size() < MAX_GLANCED; ahead += stride) {
                cursor = cursor != null && cursor.hasNext() ? cursor : set.iterator();
                if (cursor.hasNext()
                        && cursor.next() instanceof Thread thread
                        && thread.isVirtual()
                        && !taskThreads.contains(thread)) {
                    consider(thread, chosen);
                }
            }
            ahead = Math.max(0, ahead - size);
            if (cursor != null) {
                kept.put(set, cursor);
            }
        }
        cursors = kept;
        return few(chosen, stride);
    }

    private void consider(Thread thread, List<Thread> chosen) {
        containers.learnFrom(thread);
        if (lockClasses != null) {
            lockClasses.learnFrom(thread);
        }
        if (lockWaits == null || lockWaits.isWaiting(thread)) {
            chosen.add(thread);
        }
    }

    /** On HotSpot the core keeps a few of those that wait. */
    private Choice few(List<Thread> chosen, double weight) {
        if (lockWaits == null || chosen.size() <= MAX_OBSERVED) {
            return new Choice(chosen, weight);
        }
        List<Thread> kept = new ArrayList<>();
        double stride = (double) chosen.size() / MAX_OBSERVED;
        for (double at = random.nextDouble(stride); at < chosen.size(); at += stride) {
            kept.add(chosen.get((int) at));
        }
        return new Choice(kept, weight * stride);
    }
}
