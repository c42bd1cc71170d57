package dev.sonde.source.portable;

import dev.sonde.core.Observer.Choice;
import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.model.ClassNames;
import dev.sonde.model.LockTypes;
import dev.sonde.sample.Metric;
import dev.sonde.source.portable.PolledSampleFactory.Subject;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Samples wall time or lock waits. Of many threads it takes a weighted few, and always those that began a task. */
final class WaitPoller {
    private static final int MAX_OBSERVED = 16;

    /** Whether a virtual thread waits for a lock is seen at a glance, so more are looked at than are observed. */
    private static final int MAX_GLANCED = 256;

    /** A brief wait is over before its stack is taken, so threads that waited lately are asked whatever their state. */
    private static final int ROUNDS_UNDER_WATCH = 200;

    private final PolledSampleFactory samples = new PolledSampleFactory();
    private final LockTypes locks = new LockTypes();
    private final SplittableRandom random = new SplittableRandom();
    private final Metric metric;

    /** The round in which each thread was last seen waiting for a lock. */
    private final Map<Long, Long> lastWaits = new HashMap<>();

    /** The classes that threads have been seen to park on as locks. */
    private final Set<String> lockClasses = new HashSet<>();

    private long rounds;

    private final InternalAccess access;
    private @Nullable ListedVirtualThreads listed;
    private volatile @Nullable String obstacle;
    private boolean hasFailedProof;

    /** Whether this round chooses among all virtual threads, and not only those that have used Sonde. */
    private boolean seesAll;

    WaitPoller(Metric metric, InternalAccess access) {
        this.metric = metric;
        this.access = access;
    }

    /** Why the JDK's lists of them could not be used, if they were wanted. Any thread may ask. */
    @Nullable
    String obstacle() {
        return obstacle;
    }

    private @Nullable Choice chooseListed(List<Thread> platform) {
        try {
            JdkInternals internals = hasFailedProof || listed != null ? null : access.internals();
            listed = internals == null ? listed : new ListedVirtualThreads(internals);
            if (listed != null) {
                obstacle = null;
                return listed.choose(metric == Metric.LOCK ? MAX_GLANCED : MAX_OBSERVED, platform);
            }
            obstacle = hasFailedProof ? obstacle : access.whyNoInternals();
        } catch (UnknownVmException e) {
            listed = null;
            hasFailedProof = true;
            obstacle = "of this VM: " + e.reason();
        }
        return null;
    }

    /** Takes one round. The threads that began tasks are in {@code always}. */
    void round(
            List<Thread> platform,
            Set<Thread> always,
            long weight,
            int depth,
            boolean usesInternals,
            Consumer<DecodedSample> out) {
        rounds++;
        lastWaits.values().removeIf(round -> rounds - round > ROUNDS_UNDER_WATCH);
        Choice virtual = usesInternals ? chooseListed(platform) : null;
        seesAll = virtual != null;
        List<Thread> others = new ArrayList<>(platform);
        others.addAll(seesAll ? List.of() : LabelRegistry.virtualThreads());
        List<Thread> sure = new ArrayList<>(always);
        sure.removeIf(thread -> !isWanted(thread));
        List<Choice> choices = List.of(
                new Choice(sure, 1),
                few(new Choice(others, 1), always),
                virtual == null ? Choice.NONE : few(virtual, always));

        long time = System.nanoTime();
        Map<Long, Long> platformWeights = new HashMap<>();
        for (Choice choice : choices) {
            long own = Math.round((double) weight * choice.weight());
            for (Thread thread : choice.threads()) {
                if (thread.isVirtual()) {
                    virtual(thread, time, own, depth).ifPresent(out);
                } else {
                    platformWeights.put(thread.threadId(), own);
                }
            }
        }
        List<LabelledStack> stacks = LabelledStack.of(List.copyOf(platformWeights.keySet()), depth);
        Map<Long, DecodedSample> owners = metric == Metric.LOCK ? owners(stacks, time, depth) : Map.of();
        for (LabelledStack labelled : stacks) {
            long own = platformWeights.getOrDefault(labelled.info().getThreadId(), weight);
            platform(labelled, time, own)
                    .map(sample -> sample.behind(owners.get(labelled.info().getLockOwnerId())))
                    .ifPresent(out);
        }
    }

    /** Each owner is read at one moment with its waiters, and counts only if it owns their lock still. */
    private Map<Long, DecodedSample> owners(List<LabelledStack> waiters, long time, int depth) {
        Set<Long> ids = new HashSet<>();
        for (LabelledStack waiter : waiters) {
            if (waiter.info().getLockOwnerId() > 0 && lockOf(waiter.info()) != null) {
                ids.addAll(List.of(waiter.info().getThreadId(), waiter.info().getLockOwnerId()));
            }
        }
        List<LabelledStack> again = LabelledStack.of(List.copyOf(ids), depth);
        Map<Long, DecodedSample> owners = new HashMap<>();
        for (LabelledStack owner : again) {
            ThreadInfo info = owner.info();
            if (!PolledSampleFactory.isCarrying(info)
                    && again.stream().anyMatch(other -> other.info().getLockOwnerId() == info.getThreadId())) {
                owners.put(
                        info.getThreadId(),
                        samples.of(metric, time, 0, owner.subject(info.getThreadState()), null, info.getStackTrace()));
            }
        }
        return owners;
    }

    private Choice few(Choice many, Set<Thread> always) {
        List<Thread> wanted = new ArrayList<>(many.threads());
        wanted.removeIf(thread -> always.contains(thread) || !isWanted(thread));
        double stride = Math.max(1, (double) wanted.size() / MAX_OBSERVED);
        List<Thread> chosen = new ArrayList<>();
        for (double at = random.nextDouble(stride); at < wanted.size(); at += stride) {
            chosen.add(wanted.get((int) at));
        }
        return new Choice(chosen, many.weight() * stride);
    }

    private boolean isWanted(Thread thread) {
        if (metric == Metric.WALL) {
            return true;
        }
        Object lock = locks.parkedOn(thread);
        if (lock != null) {
            lockClasses.add(lock.getClass().getName());
        }
        boolean waits = lock != null || SafeStackTraces.stateOf(thread) == Thread.State.BLOCKED;
        if (waits && !thread.isVirtual()) {
            lastWaits.put(thread.threadId(), rounds);
        }
        return waits || lastWaits.containsKey(thread.threadId());
    }

    private Optional<DecodedSample> platform(LabelledStack labelled, long time, long weight) {
        ThreadInfo info = labelled.info();
        if (info.getStackTrace().length == 0) {
            return Optional.empty();
        }
        if (PolledSampleFactory.isCarrying(info)) {
            // A virtual thread that is known is sampled in its own right.
            boolean counted = metric == Metric.LOCK || seesAll || LabelRegistry.threadOf(info.getLockOwnerId()) != null;
            return counted ? Optional.empty() : Optional.of(samples.carried(metric, time, weight, info));
        }
        return waiting(labelled.subject(info.getThreadState()), lockOf(info), info.getStackTrace(), time, weight);
    }

    private @Nullable String lockOf(ThreadInfo info) {
        LockInfo lock = info.getLockInfo();
        if (lock == null) {
            return null;
        }
        if (info.getThreadState() == Thread.State.BLOCKED) {
            return ClassNames.readableType(lock.getClassName());
        }
        return lockClasses.contains(lock.getClassName()) ? ClassNames.lockAround(lock.getClassName()) : null;
    }

    private Optional<DecodedSample> virtual(Thread thread, long time, long weight, int depth) {
        Subject subject = Subject.at(time, thread.threadId(), thread.getName(), thread.getState(), true);
        // One that has been woken still waits, for a carrier.
        Object lock = locks.parkedOn(thread);
        String monitor = subject.state() == Thread.State.BLOCKED ? "[unknown class]" : null;
        String type =
                lock == null ? monitor : ClassNames.lockAround(lock.getClass().getName());
        StackTraceElement[] stack =
                seesAll && listed != null ? listed.stackOf(thread) : SafeStackTraces.of(thread, depth);
        return thread.isAlive() ? waiting(subject, type, stack, time, weight) : Optional.empty();
    }

    /** @param lock the class of the monitor or lock that it waits for, if it does */
    private Optional<DecodedSample> waiting(
            Subject subject, @Nullable String lock, StackTraceElement @Nullable [] stack, long time, long weight) {
        if (metric == Metric.WALL) {
            return Optional.of(samples.of(metric, time, weight, subject, null, stack));
        }
        if (lock == null
                || (stack != null
                        && stack.length > 0
                        && stack[0].getMethodName().startsWith("wait"))) {
            return Optional.empty();
        }
        return Optional.of(samples.of(metric, time, weight, subject, lock, stack));
    }
}
