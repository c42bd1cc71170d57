package dev.sonde.source;

import dev.sonde.core.Observer;
import dev.sonde.core.Observer.Choice;
import dev.sonde.label.OverdueSpans;
import dev.sonde.store.RecordingScope;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LockFilter;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.VirtualThreadChooser;
import dev.sonde.vm.VirtualThreadSets;
import dev.sonde.vm.Vm;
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
final class ThreadSelector {
    /** At each tick, of platform threads, and as many again of virtual ones. */
    static final int MAX_OBSERVED = 16;

    /** Whether a thread waits for a lock is seen at a glance, so more are looked at than are observed. */
    private static final int MAX_GLANCED = 256;

    private static final int MAX_OWNERS = 4096;

    /** The list of platform threads is kept this many times as long as it took to make. */
    private static final int LIST_LIFE = 100;

    private final int maxChosen;
    private final VirtualThreadSets containers;
    private final VirtualThreadChooser virtual;
    private final @Nullable LockFilter locks;
    private final boolean coreSelects = Vm.running().listsPlatformThreads();
    private final SplittableRandom random = new SplittableRandom();

    /** By identity, since the program may override equals. */
    private final Set<Thread> taskThreads = Collections.newSetFromMap(new IdentityHashMap<>());

    private final OverdueSpans overdue = new OverdueSpans();
    private boolean hasMany;
    private List<Thread> platform = List.of();
    private List<Thread> services = List.of();
    private long listExpiry = System.nanoTime();

    ThreadSelector(JdkInternals internals, Observer observer, boolean ofLocks) throws UnknownVmException {
        maxChosen = ofLocks ? MAX_GLANCED : MAX_OBSERVED;
        containers = new VirtualThreadSets(internals);
        virtual = new VirtualThreadChooser(containers);
        locks = ofLocks ? Vm.running().lockFilter(internals, observer) : null;
    }

    /** The threads to observe at every tick: those that began these recordings' tasks, and among many threads those whose spans
     * are overdue. It comes first in a tick, since the other choices skip them. */
    List<Thread> taskThreads(Iterable<RecordingScope> tasks) {
        List<Thread> chosen = new ArrayList<>();
        taskThreads.clear();
        for (RecordingScope task : tasks) {
            Thread thread = task.taskThread();
            if (thread != null && taskThreads.size() < Observer.MAX_TASK_THREADS && taskThreads.add(thread)) {
                consider(thread, chosen);
            }
        }
        for (Thread thread : hasMany ? overdue.threads() : List.<Thread>of()) {
            if (taskThreads.size() < Observer.MAX_TASK_THREADS && taskThreads.add(thread)) {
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
        if (!coreSelects || System.nanoTime() - listExpiry >= 0) {
            listPlatformThreads();
        }
        List<Thread> chosen = new ArrayList<>();
        double stride = Math.max(1, (double) platform.size() / (coreSelects ? MAX_OBSERVED : maxChosen));
        for (double at = random.nextDouble(stride); at < platform.size(); at += stride) {
            if (!taskThreads.contains(platform.get((int) at))) {
                consider(platform.get((int) at), chosen);
            }
        }
        return coreSelects ? Choice.NONE : few(chosen, stride);
    }

    private void listPlatformThreads() {
        long start = System.nanoTime();
        List<Thread> program = new ArrayList<>();
        List<Thread> idle = new ArrayList<>();
        for (Thread thread : PlatformThreads.platform()) {
            if (!(thread instanceof ProfilerThread)) {
                (PlatformThreads.isIdleService(thread.getName()) ? idle : program).add(thread);
            }
        }
        platform = program;
        services = idle;
        if (locks != null) {
            locks.refresh();
        }
        // Far longer than any list takes, unless a pause came between.
        listExpiry = start + LIST_LIFE * Math.min(System.nanoTime() - start, 1000L * (program.size() + 10));
    }

    Choice virtualThreads() {
        Choice any = virtual.choose(maxChosen);
        List<Thread> chosen = new ArrayList<>();
        hasMany = any.weight() > 1 || any.threads().size() > MAX_OBSERVED || platform.size() > MAX_OBSERVED;
        for (Thread thread : any.threads()) {
            // Such a core completes a tick that it began with the last choice, and skips what it has observed itself.
            if (coreSelects || !taskThreads.contains(thread)) {
                consider(thread, chosen);
            }
        }
        return few(chosen, any.weight());
    }

    /** The virtual threads, or of very many the first. */
    List<Thread> possibleOwners() {
        List<Thread> all = new ArrayList<>();
        for (Set<?> set : containers.sets()) {
            for (Iterator<?> members = set.iterator(); members.hasNext() && all.size() < MAX_OWNERS; ) {
                if (members.next() instanceof Thread thread && thread.isVirtual()) {
                    all.add(thread);
                }
            }
        }
        return all;
    }

    private void consider(Thread thread, List<Thread> chosen) {
        containers.learnFrom(thread);
        if (locks == null || locks.mayWait(thread)) {
            chosen.add(thread);
        }
    }

    /** A core that selects keeps a few of those that wait itself. */
    private Choice few(List<Thread> chosen, double weight) {
        if (coreSelects || chosen.size() <= MAX_OBSERVED) {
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
