package dev.sonde.portable;

import dev.sonde.label.Roster;
import dev.sonde.portable.Glimpses.Subject;
import dev.sonde.sample.Metric;
import dev.sonde.store.ClassNames;
import dev.sonde.store.Locks;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Samples wall time or lock waits. Of many threads it takes a weighted few, and always those that began a task. */
public final class WaitRounds {
    private static final int MOST_OBSERVED = 16;

    private final ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    private final Glimpses glimpses = new Glimpses();
    private final Locks locks = new Locks();
    private final SplittableRandom random = new SplittableRandom();
    private final Metric metric;

    public WaitRounds(Metric metric) {
        this.metric = metric;
    }

    /** Takes one round. The threads that began tasks are in {@code always}. */
    public void round(List<Thread> platform, Set<Thread> always, long weight, int depth, Consumer<Glimpse> out) {
        List<Thread> others = new ArrayList<>(platform);
        others.addAll(Roster.virtualThreads());
        others.removeIf(thread -> always.contains(thread) || !isWanted(thread));
        double stride = Math.max(1, (double) others.size() / MOST_OBSERVED);
        List<Thread> chosen = new ArrayList<>(always);
        chosen.removeIf(thread -> !isWanted(thread));
        int sure = chosen.size();
        for (double at = random.nextDouble(stride); at < others.size(); at += stride) {
            chosen.add(others.get((int) at));
        }
        long[] ids = chosen.stream().mapToLong(Thread::threadId).toArray();
        long time = System.nanoTime();
        ThreadInfo[] infos = ids.length == 0 ? new ThreadInfo[0] : bean.getThreadInfo(ids, depth);
        for (int i = 0; i < ids.length; i++) {
            long own = i < sure ? weight : Math.round((double) weight * stride);
            Glimpse glimpse = chosen.get(i).isVirtual()
                    ? virtual(chosen.get(i), time, own, depth)
                    : platform(chosen.get(i), infos[i], time, own, depth);
            if (glimpse != null) {
                out.accept(glimpse);
            }
        }
    }

    private boolean isWanted(Thread thread) {
        return metric == Metric.WALL || thread.getState() == Thread.State.BLOCKED || locks.parkedOn(thread) != null;
    }

    private @Nullable Glimpse platform(Thread thread, @Nullable ThreadInfo info, long time, long weight, int depth) {
        if (info == null || info.getStackTrace().length == 0) {
            return null;
        }
        if (Glimpses.isCarrying(info)) {
            // A virtual thread that is known is sampled in its own right.
            boolean counted = metric == Metric.LOCK || Roster.threadOf(info.getLockOwnerId()) != null;
            return counted ? null : glimpses.carried(metric, time, weight, info, depth);
        }
        LockInfo monitor = info.getThreadState() == Thread.State.BLOCKED ? info.getLockInfo() : null;
        String type = monitor == null ? null : ClassNames.readableType(monitor.getClassName());
        return waiting(thread, Subject.of(info), type, info.getStackTrace(), time, weight);
    }

    private @Nullable Glimpse virtual(Thread thread, long time, long weight, int depth) {
        Subject subject = new Subject(thread.threadId(), thread.getName(), thread.getState(), true);
        String type = subject.state() == Thread.State.BLOCKED ? "[unknown class]" : null;
        return thread.isAlive() ? waiting(thread, subject, type, PublicStacks.of(thread, depth), time, weight) : null;
    }

    /** @param monitor the class of the monitor that it is blocked on, if it is */
    private @Nullable Glimpse waiting(
            Thread thread,
            Subject subject,
            @Nullable String monitor,
            StackTraceElement @Nullable [] stack,
            long time,
            long weight) {
        if (metric == Metric.WALL) {
            return glimpses.of(metric, time, weight, subject, null, stack);
        }
        if (stack == null || stack.length == 0 || stack[0].getMethodName().startsWith("wait")) {
            return null;
        }
        Object lock = subject.state() == Thread.State.RUNNABLE ? null : locks.parkedOn(thread);
        String type =
                lock == null ? monitor : ClassNames.lockAround(lock.getClass().getName());
        return type == null ? null : glimpses.of(metric, time, weight, subject, type, stack);
    }
}
