package dev.sonde.store;

import dev.sonde.model.Units;
import dev.sonde.sample.Sample;
import dev.sonde.thread.ProfilerThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands one recording's samples to its consumer, on a thread of its own, so that nobody else waits for it. */
public final class ConsumerThread extends ProfilerThread {
    private static final int MAX_WAITING = 16_384;
    private static final long TIMEOUT_NANOS = 1_000_000_000;

    private final Consumer<? super Sample> consumer;

    /** Also the lock for all that follows. The consumer can get at this thread's own monitor, but not at this. */
    private final Queue<Sample> waiting = new ArrayDeque<>();

    private boolean closing;
    private boolean ended;
    private long missed;
    private long failures;
    private @Nullable Class<?> firstFailure;
    private String firstMessage = "";

    public ConsumerThread(Consumer<? super Sample> consumer) {
        super("consumer");
        this.consumer = consumer;
        setContextClassLoader(Thread.currentThread().getContextClassLoader());
    }

    void offer(Sample sample) {
        synchronized (waiting) {
            if (waiting.size() >= MAX_WAITING) {
                missed++;
            } else if (waiting.add(sample) && waiting.size() == 1) {
                waiting.notifyAll();
            }
        }
    }

    @Override
    protected void work() {
        try {
            for (Sample sample = next(); sample != null; sample = next()) {
                try {
                    consumer.accept(sample);
                } catch (Throwable e) {
                    failed(e);
                }
            }
        } finally {
            synchronized (waiting) {
                ended = true;
                waiting.notifyAll();
            }
        }
    }

    private @Nullable Sample next() {
        synchronized (waiting) {
            while (waiting.isEmpty() && !closing) {
                try {
                    waiting.wait();
                } catch (InterruptedException consumersOwnAffair) {
                    // Only the end of the recording ends this thread.
                }
            }
            return waiting.poll();
        }
    }

    private void failed(Throwable cause) {
        synchronized (waiting) {
            if (failures++ > 0) {
                return;
            }
            firstFailure = cause.getClass();
        }
        try {
            String message = cause.getMessage();
            synchronized (waiting) {
                firstMessage = message == null ? "" : ": " + message;
            }
        } catch (RuntimeException e) {
            // The class alone must do.
        }
    }

    /** Gives the consumer a second to catch up. No call of it begins after this has returned. */
    @SuppressWarnings("ReferenceEquality") // the consumer may stop its own recorder
    public void finish() {
        boolean interrupted = false;
        synchronized (waiting) {
            closing = true;
            waiting.notifyAll();
            long deadline = System.nanoTime() + TIMEOUT_NANOS;
            while (!ended && Thread.currentThread() != this && deadline - System.nanoTime() > 0) {
                try {
                    TimeUnit.NANOSECONDS.timedWait(waiting, deadline - System.nanoTime());
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            missed += waiting.size();
            waiting.clear();
            ended = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** What went wrong so far, in sentences. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        synchronized (waiting) {
            if (missed > 0) {
                warnings.add("The onSample consumer was too slow for " + Units.count(missed) + " of the samples, which"
                        + " only the profile holds. Fix: do less in it, or use a longer interval.");
            }
            if (firstFailure != null) {
                warnings.add("The onSample consumer threw for " + Units.count(failures) + " of the samples, first "
                        + firstFailure.getName() + firstMessage + '.');
            }
        }
        return warnings;
    }
}
