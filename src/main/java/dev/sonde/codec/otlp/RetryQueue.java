package dev.sonde.codec.otlp;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The requests that wait for a collector, in bounded memory. The oldest give way, also while they are being sent. */
final class RetryQueue {
    private static final int ENTRY_BYTES = 64;

    private final long maxBytes;
    private final Deque<byte[]> requests = new ArrayDeque<>();
    private long bytes;
    private boolean ending;
    private boolean closed;

    RetryQueue(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Returns how many it dropped to make room. */
    synchronized int add(byte[] request) {
        requests.add(request);
        bytes += request.length + ENTRY_BYTES;
        int dropped = 0;
        for (; bytes > maxBytes && requests.size() > 1; dropped++) {
            remove(requests.getFirst());
        }
        notifyAll();
        return dropped;
    }

    /** Waits for the oldest, and leaves it in. Null once it is closed. */
    synchronized byte @Nullable [] first() {
        while (requests.isEmpty() && !closed) {
            await(Long.MAX_VALUE);
        }
        return closed ? null : requests.getFirst();
    }

    /** Returns false if it has given way already. */
    synchronized boolean remove(byte[] request) {
        boolean present = requests.remove(request);
        bytes -= present ? request.length + ENTRY_BYTES : 0;
        notifyAll();
        return present;
    }

    /** Waits until then, by {@link System#nanoTime()}, or until the program ends. */
    synchronized void holdUntil(long end) {
        while (!ending && end - System.nanoTime() > 0) {
            await(end - System.nanoTime());
        }
    }

    /** Waits before the next attempt. The program's end allows one more at once, unless the pause was asked for. */
    synchronized void pause(Duration time, boolean asked) {
        boolean wasEnding = ending;
        holdUntil(System.nanoTime() + time.toNanos());
        closed |= wasEnding || (ending && asked);
        notifyAll();
    }

    /** Waits at most this long for the last requests to go, and returns how many did not. */
    synchronized int close(Duration timeout) {
        ending = true;
        notifyAll();
        long end = System.nanoTime() + timeout.toNanos();
        while (!closed && !requests.isEmpty() && end - System.nanoTime() > 0) {
            await(end - System.nanoTime());
        }
        closed = true;
        notifyAll();
        int left = requests.size();
        requests.clear();
        return left;
    }

    private synchronized void await(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException _) {
            // Some hosts interrupt every thread. The callers wait on.
        }
    }
}
