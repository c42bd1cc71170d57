package dev.sonde.inspect;

import dev.sonde.model.ClassNames;
import dev.sonde.model.LockTypes;
import dev.sonde.recording.Recordings;
import dev.sonde.source.portable.SafeStackTraces;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.vm.MonitorWait;
import dev.sonde.vm.VirtualThreadSets;
import dev.sonde.vm.Vm;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the lock that a thread waits for and its owner, and follows the owners to see a deadlock. */
final class AwaitedLocks {
    private static final int MAX_CYCLE = 64;

    private record Awaited(String lock, @Nullable Thread owner) {}

    private final LockTypes types = new LockTypes();
    private final @Nullable Access access;
    private @Nullable List<Thread> all;

    /** @param access null where the native core cannot serve */
    AwaitedLocks(@Nullable Access access) {
        this.access = access;
    }

    /** No line unless it waits for a lock. */
    List<String> describe(Thread thread) {
        Awaited awaited = of(thread);
        if (awaited == null) {
            return List.of();
        }
        String wait = "  waiting for " + Values.escaped(awaited.lock, '\\')
                + (awaited.owner == null ? ", whose owner is not known" : ", held by " + name(awaited.owner));
        // Each thread is read at its own moment, so a cycle counts only if it is still the same.
        List<Thread> cycle = cycleFrom(thread);
        if (cycle.isEmpty() || !ids(cycle).equals(ids(cycleFrom(thread)))) {
            return List.of(wait);
        }
        return List.of(
                wait,
                cycle.stream().map(AwaitedLocks::name).collect(Collectors.joining(" waits for ", "  Deadlock: ", "")));
    }

    private static String name(Thread thread) {
        return '"' + Values.escaped(thread.getName(), '"') + "\" #" + thread.threadId();
    }

    private static List<Long> ids(List<Thread> threads) {
        return threads.stream().map(Thread::threadId).toList();
    }

    /** The owners up to the first that comes again, or nothing if one of them can go on. */
    private List<Thread> cycleFrom(Thread first) {
        List<Thread> chain = new ArrayList<>();
        Thread next = first;
        while (next != null && chain.size() < MAX_CYCLE) {
            boolean isRepeated = ids(chain).contains(next.threadId());
            chain.add(next);
            if (isRepeated) {
                return chain;
            }
            Awaited awaited = stateOf(next) == Thread.State.TIMED_WAITING ? null : of(next);
            next = awaited == null ? null : awaited.owner;
        }
        return List.of();
    }

    private Thread.State stateOf(Thread thread) {
        return access == null ? SafeStackTraces.stateOf(thread) : access.stateOf(thread);
    }

    private @Nullable Awaited of(Thread thread) {
        Object lock = types.parkedOn(thread);
        if (lock != null) {
            String type =
                    ClassNames.lockAround(ClassNames.readable(lock.getClass().getName()));
            return new Awaited(
                    type,
                    access != null
                            ? ownerOf(lock, access)
                            : fromBean(thread).map(this::ownerOf).orElse(null));
        }
        if (stateOf(thread) != Thread.State.BLOCKED) {
            return null;
        }
        Optional<MonitorWait> fromCore = access != null && Vm.running().findsLockOwners()
                ? Recordings.monitorAwaitedBy(
                        thread, all().stream().filter(Thread::isVirtual).toList())
                : Optional.empty();
        return fromCore.or(() -> fromBean(thread))
                .map(monitor -> new Awaited("the monitor of a " + monitor.type(), ownerOf(monitor)))
                .orElse(new Awaited("a monitor", null));
    }

    private static @Nullable Thread ownerOf(Object lock, Access access) {
        if (!(lock instanceof AbstractOwnableSynchronizer)) {
            return null;
        }
        try {
            var getter = access.internals()
                    .lookup()
                    .findGetter(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread", Thread.class);
            return (Thread) VirtualThreadSets.get(VirtualThreadSets.general(getter), lock);
        } catch (ReflectiveOperationException e) {
            throw Access.unknownJdk(e);
        }
    }

    /** Where a virtual thread is the owner, the bean names its carrier, or nobody. */
    private @Nullable Thread ownerOf(MonitorWait wait) {
        return all().stream()
                .filter(thread -> thread.threadId() == wait.ownerId() && !PlatformThreads.isCarrier(thread))
                .findFirst()
                .orElse(null);
    }

    private static Optional<MonitorWait> fromBean(Thread thread) {
        if (thread.isVirtual()
                || ModuleLayer.boot().findModule("java.management").isEmpty()) {
            return Optional.empty();
        }
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
        return info == null || info.getLockInfo() == null
                ? Optional.empty()
                : Optional.of(new MonitorWait(
                        ClassNames.readableType(info.getLockInfo().getClassName()), info.getLockOwnerId()));
    }

    private List<Thread> all() {
        if (all == null) {
            List<Thread> platform = List.of(PlatformThreads.platform());
            all = access == null ? platform : AllThreads.beside(platform, _ -> {});
        }
        return all;
    }
}
