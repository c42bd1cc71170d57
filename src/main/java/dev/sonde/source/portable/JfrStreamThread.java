package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.label.LabelRegistry;
import dev.sonde.sample.Metric;
import dev.sonde.thread.AllocationCounters;
import dev.sonde.thread.ProfilerThread;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Feeds the portable sampler from Flight Recorder. All of that runs on threads of Sonde's, which nobody interrupts. */
final class JfrStreamThread extends ProfilerThread {
    private interface StreamAction {
        void run(JfrStream flight) throws IOException;
    }

    /** How much of a thread's CPU time has been counted as Sonde's. */
    private static final ThreadLocal<Long> CHARGED = ThreadLocal.withInitial(() -> 0L);

    private final Metric metric;
    private final JfrEventMapper mapper;
    private final PortableSampler sampler;
    private final CompletableFuture<JfrStream> flight = new CompletableFuture<>();
    private volatile long reached = System.nanoTime();
    private volatile boolean ended;

    JfrStreamThread(Metric metric, JfrEventMapper mapper, PortableSampler sampler) {
        super("flight-" + metric);
        this.metric = metric;
        this.mapper = mapper;
        this.sampler = sampler;
    }

    @Override
    protected void work() {
        LabelRegistry.keepHistory(true);
        try {
            sampler.deepenFlightRecorder(metric);
            JfrStream started = new JfrStream(mapper, this::offer);
            sampler.charge(cost());
            flight.complete(started);
            started.run();
        } catch (IOException | RuntimeException | Error e) {
            if (!flight.completeExceptionally(e) && !ended) {
                sampler.failed(e);
            }
        } finally {
            LabelRegistry.keepHistory(false);
            AllocationCounters.settleOwnThread();
        }
    }

    private void offer(List<DecodedSample> samples, long upTo) {
        reached = Math.max(reached, upTo);
        if (!ended) {
            sampler.offer(metric, upTo, samples, mapper.samplingInterval(), cost());
        }
    }

    private static long cost() {
        long before = CHARGED.get();
        CHARGED.set(ProcessClock.threadNanos());
        return CHARGED.get() - before;
    }

    /** Whether events are being recorded. Flight Recorder's first start takes the better part of a second. */
    boolean isRecording() {
        return flight.isDone() && !flight.isCompletedExceptionally();
    }

    /** @throws UnsupportedOperationException if events cannot be recorded */
    void awaitRecording() {
        try {
            flight.join();
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case UnsupportedOperationException refusal -> throw refusal;
                case Error error -> throw error;
                case null, default ->
                    throw new UnsupportedOperationException("Flight Recorder did not start (" + e.getCause() + ')', e);
            }
        }
    }

    /** The time before which no more samples will come from here, given that of the rounds. */
    long completeUpTo(long time) {
        return isRecording() ? Math.min(time, reached) : time;
    }

    /** Waits until all that was sampled before the call has been handed on. Not under the sampler's monitor. */
    void catchUp() {
        if (isRecording() && mapper.awaitsEvents()) {
            send(flight.join(), JfrStream::catchUp).join();
        }
    }

    /** The same, without waiting. */
    void catchUpLater() {
        var _ = flight.thenCompose(started -> send(started, JfrStream::catchUp));
    }

    /** Does not wait. */
    void finish() {
        ended = true;
        boolean wasRecording = isRecording();
        CompletableFuture<Boolean> closed = flight.thenCompose(started -> send(started, JfrStream::close));
        if (wasRecording) {
            sampler.awaitLater(closed);
        }
    }

    private CompletableFuture<Boolean> send(JfrStream started, StreamAction action) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        new ProfilerThread("flight-action") {
            @Override
            protected void work() {
                try {
                    action.run(started);
                } catch (IOException | RuntimeException | InternalError e) {
                    if (!ended) {
                        sampler.failed(e);
                    }
                } finally {
                    done.complete(true);
                    AllocationCounters.settleOwnThread();
                }
            }
        }.start();
        return done;
    }
}
