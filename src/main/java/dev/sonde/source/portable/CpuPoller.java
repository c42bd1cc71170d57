package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.model.Flaw;
import dev.sonde.sample.Metric;
import dev.sonde.source.portable.PolledSampleFactory.Subject;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Samples CPU time. A thread's stack weighs what its clock has advanced since its last sample. It is asked only of
 * threads whose clock has moved, and counts only if the thread is running still.
 */
public final class CpuPoller {
    /** Time that no round has found a stack for by then is given up, before its thread goes on to other labels. */
    private static final int MAX_OWED_INTERVALS = 10;

    private static final class Clock {
        long read;
        long owed;
        boolean wasSampled;
    }

    private final ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    private final PolledSampleFactory samples = new PolledSampleFactory();
    private Map<Long, Clock> clocks = new HashMap<>();
    private long used;
    private long lastRound = System.nanoTime();

    /** Counts these threads' time from now, and any other's from its birth. */
    public CpuPoller(List<Thread> threads) {
        if (!bean.isThreadCpuTimeSupported() || !bean.isThreadCpuTimeEnabled()) {
            throw new UnsupportedOperationException("this VM does not measure the CPU time of threads");
        }
        for (Thread thread : threads) {
            Clock clock = new Clock();
            clock.read = Math.max(0, bean.getThreadCpuTime(thread.threadId()));
            used += clock.read;
            clocks.put(thread.threadId(), clock);
        }
    }

    /** The CPU time of the threads that it has seen, from their birth. */
    long used() {
        return used;
    }

    /** Takes one round. Samples in Java code, of which Flight Recorder may know more, go to the last. */
    public void round(
            List<Thread> threads,
            long interval,
            int depth,
            Consumer<DecodedSample> out,
            Consumer<DecodedSample> inJava) {
        List<Long> moved = advance(threads, interval);
        long time = System.nanoTime();
        for (LabelledStack labelled : LabelledStack.of(moved, depth)) {
            ThreadInfo info = labelled.info();
            Clock clock = Objects.requireNonNull(clocks.get(info.getThreadId()));
            Subject subject = labelled.subject(Thread.State.RUNNABLE);
            if (info.getStackTrace().length == 0) {
                // One of the VM's own, which OpenJ9 lists too. Its time shows as lost, as it does on HotSpot.
                clock.owed = 0;
            } else if (PolledSampleFactory.isCarrying(info)) {
                DecodedSample carried = samples.carried(Metric.CPU, time, clock.owed, info);
                (carried.flaw() == Flaw.UNREACHED && !info.isInNative() ? inJava : out).accept(carried);
            } else if (isRunning(info, clock)) {
                (info.isInNative() ? out : inJava)
                        .accept(samples.of(Metric.CPU, time, clock.owed, subject, null, info.getStackTrace()));
            } else if (clock.owed >= MAX_OWED_INTERVALS * interval) {
                out.accept(samples.of(Metric.CPU, time, clock.owed, subject, null, null));
            } else {
                continue;
            }
            clock.owed = 0;
            clock.wasSampled = true;
        }
    }

    private List<Long> advance(List<Thread> threads, long interval) {
        Map<Long, Clock> living = HashMap.newHashMap(threads.size());
        List<Long> moved = new ArrayList<>();
        long start = System.nanoTime();
        for (Thread thread : threads) {
            Clock known = clocks.get(thread.threadId());
            Clock clock = known == null ? new Clock() : known;
            long now = bean.getThreadCpuTime(thread.threadId());
            long passed = known == null ? System.nanoTime() - lastRound : Long.MAX_VALUE;
            if (now > clock.read) {
                // A thread that is new to Java may be old to the system, as main's is when it ends the VM.
                clock.owed += Math.min(now - clock.read, passed);
                used += Math.min(now - clock.read, passed);
                clock.read = now;
                // Rounds come by the wall clock, but an interval is CPU time.
                if (!clock.wasSampled || clock.owed >= interval - interval / 4) {
                    moved.add(thread.threadId());
                }
            }
            living.put(thread.threadId(), clock);
        }
        clocks = living;
        lastRound = start;
        return moved;
    }

    /** A thread that waits in native code is runnable to Java, but its clock stands still. */
    private boolean isRunning(ThreadInfo info, Clock clock) {
        return info.getThreadState() == Thread.State.RUNNABLE
                && (!info.isInNative() || bean.getThreadCpuTime(info.getThreadId()) > clock.read);
    }
}
