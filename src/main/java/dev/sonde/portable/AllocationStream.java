package dev.sonde.portable;

import dev.sonde.label.Roster;
import dev.sonde.portable.Glimpses.Subject;
import dev.sonde.sample.Metric;
import dev.sonde.store.ClassNames;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingStream;

/** Allocation samples from Flight Recorder, which hands them over about once a second. */
public final class AllocationStream implements AutoCloseable {
    private static final String SAMPLE = "jdk.ObjectAllocationSample";
    private static final String MARK = "sonde.Mark";
    private static final int PATIENCE_SECONDS = 5;
    private static final AtomicLong MARKS = new AtomicLong();

    /** Events come in order, so when this one has come, all before it have. */
    @Name(MARK)
    @StackTrace(false)
    static final class Mark extends Event {
        long number;
    }

    private final RecordingStream stream;
    private final Glimpses glimpses = new Glimpses();
    private final Map<Long, CompletableFuture<Boolean>> awaited = new ConcurrentHashMap<>();
    private final Set<Long> sampled = new HashSet<>();
    private final long firstNewId = Roster.nextThreadId();
    private final long epoch;

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    public AllocationStream(long epoch, Consumer<Glimpse> out) {
        if (!FlightRecorder.isAvailable()
                || FlightRecorder.getFlightRecorder().getEventTypes().stream()
                        .noneMatch(type -> type.getName().equals(SAMPLE))) {
            throw new UnsupportedOperationException("this JDK has no Flight Recorder that samples allocations");
        }
        this.epoch = epoch;
        stream = new RecordingStream();
        stream.setMaxSize(16 << 20);
        stream.enable(SAMPLE).with("throttle", "2000/s").withStackTrace();
        stream.enable(Mark.class);
        stream.onEvent(SAMPLE, event -> take(event, out));
        stream.onEvent(MARK, event -> {
            CompletableFuture<Boolean> waiter = awaited.remove(event.getLong("number"));
            if (waiter != null) {
                waiter.complete(true);
            }
        });
        Roster.keepPast(true);
    }

    /** Hands on samples until the stream is closed. */
    public void run() {
        stream.start();
    }

    /** Waits until the stream has begun. */
    public void awaitStart() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!new Mark().isEnabled() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Waits until all that was sampled before the call has been handed on. */
    public void catchUp() {
        Mark mark = new Mark();
        mark.number = MARKS.incrementAndGet();
        CompletableFuture<Boolean> waiter = new CompletableFuture<>();
        awaited.put(mark.number, waiter);
        mark.commit();
        waiter.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
        awaited.remove(mark.number);
    }

    private void take(RecordedEvent event, Consumer<Glimpse> out) {
        RecordedThread thread = event.getThread();
        RecordedStackTrace trace = event.getStackTrace();
        if (thread == null || trace == null) {
            return;
        }
        // An older thread's first sample weighs all that it has ever allocated, also before the recording.
        if (!thread.isVirtual() && thread.getJavaThreadId() < firstNewId && sampled.add(thread.getJavaThreadId())) {
            return;
        }
        StackTraceElement[] stack =
                trace.getFrames().stream().map(AllocationStream::element).toArray(StackTraceElement[]::new);
        String name = thread.getJavaName() == null ? "" : thread.getJavaName();
        Glimpse glimpse = glimpses.of(
                Metric.ALLOC,
                Instant.EPOCH.until(event.getStartTime(), ChronoUnit.NANOS) - epoch,
                event.getLong("weight"),
                new Subject(thread.getJavaThreadId(), name, Thread.State.RUNNABLE, thread.isVirtual()),
                ClassNames.readableType(event.getClass("objectClass").getName()),
                stack);
        out.accept(trace.isTruncated() ? glimpse.truncated() : glimpse);
    }

    private static StackTraceElement element(RecordedFrame frame) {
        return new StackTraceElement(
                frame.getMethod().getType().getName(), frame.getMethod().getName(), null, frame.getLineNumber());
    }

    @Override
    public void close() {
        Roster.keepPast(false);
        stream.close();
    }
}
