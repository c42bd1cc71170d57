package dev.sonde.recording;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.EngineKind;
import dev.sonde.model.ProfileData;
import dev.sonde.store.AllocationMeter;
import dev.sonde.store.ConsumerThread;
import dev.sonde.store.Counters;
import dev.sonde.store.RecordingScope;
import dev.sonde.store.SampleCollector;
import dev.sonde.thread.ProfilerThread;
import org.jspecify.annotations.Nullable;

/** One recording, as its owner sees it. Any thread may use it. */
public final class Recording {
    private enum State {
        /** Samples are being taken, but none counts yet. */
        PREPARED,
        RUNNING,
        /** Its last samples may still be on their way. */
        ENDED,
        /** It has its result, and nothing else. */
        FINISHED
    }

    private final RecordingManager manager;
    private final RecordingConfig config;
    private final EngineKind engine;
    private final RecordingScope scope;
    private final @Nullable ConsumerThread consumer;
    private final @Nullable AllocationMeter meter;

    // Under this object's lock.
    private State state = State.PREPARED;
    private @Nullable SampleCollector collector;
    private @Nullable ProfileData result;

    /** Missing after the end only if the heap was full then. */
    private @Nullable Counters closing;

    Recording(RecordingManager manager, SampleCollector collector, @Nullable ConsumerThread consumer) {
        this.manager = manager;
        this.collector = collector;
        this.consumer = consumer;
        config = collector.config();
        engine = collector.engine();
        scope = collector.scope();
        meter = collector.meter();
    }

    /** Called by the thread that asked for the recording, once it has its answer, so that starting is in no profile. */
    void begin() {
        scope.openTask(manager.sampler().systemId());
        SampleCollector own = collector();
        if (own != null && config.isObserved() && scope.taskThread() != null) {
            manager.sampler().follow(own);
        }
        synchronized (this) {
            if (state == State.PREPARED) {
                state = State.RUNNING;
                scope.startAt(System.nanoTime());
            }
        }
        countBytesFromNow();
    }

    /** For a caller that has allocated since the start, where the JDK's counters give the total. */
    public void countBytesFromNow() {
        if (meter != null) {
            meter.start();
        }
    }

    /** What has been recorded so far. */
    public ProfileData snapshot() {
        Counters now = countersUnlessEnded();
        return now == null ? stop() : warned(manager.snapshot(this, now));
    }

    /** The sampler may be gone soon after the end. */
    private synchronized @Nullable Counters countersUnlessEnded() {
        return hasEnded() ? null : manager.sampler().counters();
    }

    private boolean hasEnded() {
        return state == State.ENDED || state == State.FINISHED;
    }

    /** Ends the recording. Every call gives the same samples. */
    public ProfileData stop() {
        end();
        ProfileData last;
        try {
            last = isFinished() ? result() : manager.awaitResult(this);
        } finally {
            if (consumer != null) {
                consumer.finish();
            }
        }
        return warned(last);
    }

    /** Ends the recording without waiting for its samples. */
    public void end() {
        try {
            if (meter != null) {
                meter.stop();
            }
            synchronized (this) {
                if (!hasEnded()) {
                    state = State.ENDED;
                    scope.endAt(System.nanoTime());
                    closing = manager.sampler().counters().at(scope.end());
                }
            }
        } catch (AssertionError | VirtualMachineError e) {
            ProfilerThread.rethrowUnlessOutOfMemory(e);
        }
        scope.closeTask();
    }

    /** Ends a recording that nobody will ask for. It works on a full heap. */
    public void abandon() {
        end();
        if (consumer != null) {
            consumer.finish();
        }
    }

    /**
     * Starts a recording that differs from this one in its scope at most, without waiting for the sampler. This one must
     * outlast it.
     */
    public Recording branch(RecordingConfig.Scope other) {
        Recording branch = manager.join(config.withScope(other), engine);
        branch.begin();
        return branch;
    }

    /** Whether {@link #stop} has its answer ready. The manager sees to that soon after the end. */
    public synchronized boolean isFinished() {
        return state == State.FINISHED;
    }

    synchronized Counters closingCounters() {
        return closing != null ? closing : manager.sampler().counters().at(scope.end());
    }

    synchronized void finish(ProfileData last) {
        state = State.FINISHED;
        result = last;
        collector = null;
    }

    synchronized ProfileData result() {
        if (result == null) {
            throw new IllegalStateException("The recording's samples were lost to an earlier failure.");
        }
        return result;
    }

    /** Null once it has finished. */
    synchronized @Nullable SampleCollector collector() {
        return collector;
    }

    RecordingConfig config() {
        return config;
    }

    EngineKind engine() {
        return engine;
    }

    private ProfileData warned(ProfileData data) {
        return consumer == null ? data : data.warned(consumer.warnings());
    }

    @Override
    public String toString() {
        return config.toString();
    }
}
