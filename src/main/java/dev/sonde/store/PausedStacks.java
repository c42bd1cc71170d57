package dev.sonde.store;

import dev.sonde.core.SampleView;
import dev.sonde.decode.EventFrames;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Stack;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.SampleSink.RatedStack;
import dev.sonde.vm.Vm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts one tick's observations together from their two halves: the frames, which were walked during a collection, and
 * what could only be read from the heap after it.
 */
final class PausedStacks {
    private static final Frame UNKNOWN_LOCK = Frame.function("[unknown class]", Kind.TYPE);
    private static final List<String> JDK_LOCKS = List.of(
            "java.util.concurrent.locks.ReentrantLock",
            "java.util.concurrent.locks.ReentrantReadWriteLock",
            "java.util.concurrent.locks.StampedLock");

    private record Walk(RatedStack stack, boolean isVirtual, boolean isStopped, boolean isAtMonitor) {}

    private final SampleSink sink;
    private final Map<Integer, Walk> bySystemId = new HashMap<>();
    private final Map<Long, Walk> byVirtualId = new HashMap<>();
    private int unmatched;

    PausedStacks(SampleSink sink) {
        this.sink = sink;
    }

    void clear() {
        if (!bySystemId.isEmpty()) {
            bySystemId.clear();
            byVirtualId.clear();
            unmatched = 0;
        }
    }

    void add(SampleView inPause, SampleDecoder decoder) {
        boolean isAtMonitor = Vm.running().stateOf(inPause) == Thread.State.BLOCKED;
        Walk walk = new Walk(sink.stackOf(decoder), inPause.isVirtual(), inPause.isStopped(), isAtMonitor);
        unmatched += bySystemId.put(inPause.systemId(), walk) == null ? 1 : 0;
        if (walk.isVirtual && inPause.threadId() != 0) {
            byVirtualId.put(inPause.threadId(), walk);
        }
    }

    /** Learns that the second half of an observation has come. */
    void match(SampleView afterPause) {
        unmatched -= !afterPause.isVirtual() && bySystemId.containsKey(afterPause.systemId()) ? 1 : 0;
    }

    /** How many threads were walked in the pause, and had ended before it could be read who they were. */
    int unmatched() {
        return Math.max(0, unmatched);
    }

    /** Whether this is only a carrier, whose time is its virtual thread's. */
    boolean isCarrier(SampleView afterPause) {
        Walk walk = afterPause.isVirtual() ? null : bySystemId.get(afterPause.systemId());
        if (walk != null && walk.isVirtual && !byVirtualId.containsValue(walk)) {
            byVirtualId.putIfAbsent(afterPause.mountedThreadId(), walk);
        }
        return !afterPause.isVirtual() && (walk == null || walk.isVirtual);
    }

    /**
     * Gives the observation the stack and the state that its thread had in the pause, if that is known.
     *
     * @param now its stack after the pause; for a platform thread, at most its lock
     * @return false if the thread was not waiting for a lock after all
     */
    boolean complete(Observation observation, SampleView afterPause, @Nullable RatedStack now) {
        boolean ofLocks = afterPause.source() == SampleView.Source.LOCK;
        Walk walk =
                afterPause.isVirtual() ? byVirtualId.get(afterPause.threadId()) : bySystemId.get(afterPause.systemId());
        if (walk == null || (ofLocks && afterPause.isVirtual())) {
            // A virtual thread that has a carrier only now has woken since.
            observation.isLate |= !ofLocks && !afterPause.isUnmounted();
            return true;
        }
        Thread.State state = stateOf(walk, observation.origin.state());
        observation.origin = observation.origin.in(state);
        observation.feelsPause = walk.isStopped && state == Thread.State.RUNNABLE;
        observation.stack = ofLocks ? withLock(walk, now) : withFrozenFrames(walk.stack, now);
        return observation.stack != null;
    }

    /** The status may have changed as soon as the pause was over, but the innermost frame tells a wait. */
    private static Thread.State stateOf(Walk walk, Thread.State after) {
        String leaf = walk.stack.stack().frame().name();
        boolean waitsStill = after == Thread.State.WAITING || after == Thread.State.TIMED_WAITING;
        if (walk.isAtMonitor) {
            return Thread.State.BLOCKED;
        }
        if (leaf.startsWith("java.lang.Thread.sleep")) {
            return Thread.State.TIMED_WAITING;
        }
        if (leaf.equals("jdk.internal.misc.Unsafe.park") || leaf.startsWith("java.lang.Object.wait")) {
            return waitsStill ? after : Thread.State.WAITING;
        }
        return Thread.State.RUNNABLE;
    }

    private @Nullable RatedStack withLock(Walk walk, @Nullable RatedStack now) {
        Stack stack = walk.stack.stack();
        Frame lock = now != null ? now.stack().frame() : walk.isAtMonitor ? UNKNOWN_LOCK : jdkLockIn(stack);
        return lock == null || EventFrames.isIdleWait(stack.frame()) ? null : sink.call(walk.stack, lock);
    }

    private static @Nullable Frame jdkLockIn(Stack parked) {
        for (CallFrame frame : parked.frames()) {
            String type = frame.className();
            String outer = type.indexOf('$') < 0 ? type : type.substring(0, type.indexOf('$'));
            if (JDK_LOCKS.contains(outer)) {
                return Frame.function(ClassNames.lockAround(outer), Kind.TYPE);
            }
            if (!type.startsWith("java.util.concurrent.locks.") && !type.startsWith("jdk.internal.")) {
                break;
            }
        }
        return null;
    }

    /** The frozen frames could not be read in the pause. Those that are under the same method now are very likely them. */
    private RatedStack withFrozenFrames(RatedStack thawed, @Nullable RatedStack now) {
        if (thawed.flaw() != Flaw.SWITCHING || now == null) {
            return thawed;
        }
        List<Frame> inner = new ArrayList<>();
        for (Stack stack = thawed.stack(); stack.caller() != null; stack = stack.caller()) {
            inner.add(stack.frame());
        }
        Stack callers = null;
        for (Stack stack = now.stack(); stack != null && !inner.isEmpty(); stack = stack.caller()) {
            callers = stack.frame().name().equals(inner.getLast().name()) ? stack.caller() : callers;
        }
        if (callers == null) {
            return thawed;
        }
        RatedStack whole = new RatedStack(callers, Flaw.SPLICED, false);
        for (Frame frame : inner.reversed()) {
            whole = sink.call(whole, frame);
        }
        return whole;
    }
}
