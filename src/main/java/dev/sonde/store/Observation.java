package dev.sonde.store;

import dev.sonde.core.SampleView;
import dev.sonde.model.Origin;
import dev.sonde.store.SampleSink.RatedStack;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread at one tick. It becomes samples once two things are known, which may come in either order: its stack, and
 * the time that it stands for.
 */
final class Observation {
    final long time;
    final double threads;

    /** Whether it stands for this very thread, and not for its kind. */
    final boolean isOfTaskThread;

    final boolean isInJava;
    final boolean isVirtual;
    Origin origin;
    boolean isLate;

    /** Whether a pause of the VM's would hold the thread up. */
    boolean feelsPause;

    boolean waitedForCpu;

    /** Whether it was seen as a pause was beginning: stopped already, or still in Java code. */
    final boolean isBeforePause;

    /** Whether it kept the VM from a safepoint that other threads had reached. */
    boolean delaysPause;

    /** The thread that holds it up: the owner of its lock, or the one that delays its pause. */
    @Nullable
    Observation holder;

    /** Those that it holds up, and that cannot be written until it has its stack. */
    List<Observation> heldUp = List.of();

    @Nullable
    RatedStack stack;

    ObservedTime.@Nullable Coverage coverage;

    Observation(SampleView sample, Origin origin) {
        this.origin = origin;
        time = sample.time();
        threads = sample.threads();
        isOfTaskThread = sample.isOfTaskThread() || sample.isOfOwner();
        isInJava = sample.isInJava();
        isVirtual = sample.isVirtual();
        isLate = sample.isLate();
        feelsPause = sample.isStopped() || isInJava;
        isBeforePause = feelsPause && !isLate && !sample.isAfterPause();
    }

    void holdUp(Observation other) {
        other.holder = this;
        if (stack == null) {
            heldUp = heldUp.isEmpty() ? new ArrayList<>() : heldUp;
            heldUp.add(other);
        }
    }
}
