package dev.sonde.store;

import dev.sonde.core.SampleView;
import dev.sonde.model.Origin;
import dev.sonde.store.SampleSink.RatedStack;
import org.jspecify.annotations.Nullable;

/**
 * One thread at one tick. It becomes samples once two things are known, which may come in either order: its stack, and
 * the time that it stands for.
 */
final class Observation {
    final long time;
    final double threads;
    final boolean isOfTaskThread;
    final boolean isInJava;
    final boolean isVirtual;
    Origin origin;
    boolean isLate;

    /** Whether a pause of the VM's would hold the thread up. */
    boolean feelsPause;

    boolean waitedForCpu;

    @Nullable
    RatedStack stack;

    ObservedTime.@Nullable Coverage coverage;

    Observation(SampleView sample, Origin origin) {
        this.origin = origin;
        time = sample.time();
        threads = sample.threads();
        isOfTaskThread = sample.isOfTaskThread();
        isInJava = sample.isInJava();
        isVirtual = sample.isVirtual();
        isLate = sample.isLate();
        feelsPause = sample.isStopped() || isInJava;
    }
}
