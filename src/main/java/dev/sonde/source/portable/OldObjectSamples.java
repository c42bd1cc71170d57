package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Flaw;
import dev.sonde.sample.Metric;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.thread.ProfilerThread;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/**
 * The objects that Flight Recorder follows. It lists those that have outlived a collection whenever a recording is copied
 * or stopped. They have no weights, so they share the growth of the heap.
 */
final class OldObjectSamples implements JfrEventMapper {
    private static final int PROBE_BYTES = 64 << 10;

    /** What one collection left. */
    private record Listing(long time, long heapBytes, List<DecodedSample> objects) {}

    private final JfrSampleFactory samples = new JfrSampleFactory();
    private final List<DecodedSample> listed = new ArrayList<>();
    private Instant listedAt = Instant.EPOCH;
    private boolean hasListedAny;
    private boolean hasCollected;
    private long collectedAt = System.nanoTime();
    private long heapBytes;

    /** A profile may be made while the next list is still being read. */
    private Listing complete = new Listing(collectedAt, 0, List.of());

    @SuppressWarnings("unused") // it keeps it alive
    private byte @Nullable [] probe;

    @Override
    public String event() {
        return "jdk.OldObjectSample";
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("cutoff", "0 ns", "stackTrace", "true");
    }

    @Override
    public synchronized void beforeCatchingUp() {
        collectedAt = System.nanoTime();
        probe = hasListedAny ? probe : sampledObject();
        // Flight Recorder lists only the objects that are older than the last collection in which one of them died.
        WeakReference<Object> garbage = new WeakReference<>(sampledObject());
        System.gc();
        hasCollected = garbage.refersTo(null);
        heapBytes = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = pool.getType() == MemoryType.HEAP ? pool.getCollectionUsage() : null;
            heapBytes += usage == null ? 0 : usage.getUsed();
        }
        listed.clear();
    }

    @Override
    public synchronized void afterCatchingUp() {
        complete = new Listing(collectedAt, heapBytes, List.copyOf(listed));
    }

    /** A collection takes each thread's allocation buffer, and the object that needs a new one is sampled. */
    private static byte[] sampledObject() {
        System.gc();
        return new byte[PROBE_BYTES];
    }

    @Override
    public synchronized void take(RecordedEvent event, long time, Consumer<DecodedSample> out) {
        hasListedAny = true;
        // The events of one list have one time.
        if (event.getEndTime().isAfter(listedAt)) {
            listedAt = event.getEndTime();
            listed.clear();
        }
        RecordedThread thread = event.getThread();
        if (thread == null
                || event.getStackTrace() == null
                || !(event.getValue("object") instanceof RecordedObject object)) {
            return;
        }
        long born = time - event.getInstant("allocationTime").until(event.getStartTime(), ChronoUnit.NANOS);
        long size = event.hasField("objectSize") ? event.getLong("objectSize") : 1;
        String type = ClassNames.readableType(object.getClass("type").getName());
        DecodedSample sample = samples.of(Metric.LIVE, born, size, thread, type, event.getStackTrace());
        if (!PlatformThreads.isFlightRecorders(sample.origin().threadName())) {
            listed.add(sample.from(Flaw.OLD_OBJECT));
        }
    }

    /** Null if the last collection and its list have worked, or else why not. */
    synchronized @Nullable String obstacle() {
        if (!hasCollected) {
            return "System.gc() does nothing here";
        }
        return hasListedAny ? null : "Flight Recorder follows no objects under this collector";
    }

    /** When the last collection began, by {@link System#nanoTime()}. Its list may be yet to come. */
    synchronized long collectedAt() {
        return collectedAt;
    }

    /** When the collection of the last complete list began. */
    synchronized long completeAt() {
        return complete.time;
    }

    /** What that collection left. */
    synchronized long heapBytes() {
        return complete.heapBytes;
    }

    /** Those born since then. They share the heap's growth evenly, but that none weighs less than its own size. */
    synchronized List<DecodedSample> since(long time, long heapBytesThen) {
        List<DecodedSample> largestFirst = complete.objects.stream()
                .filter(sample -> sample.time() >= time)
                .sorted(Comparator.comparingLong(DecodedSample::weight).reversed())
                .toList();
        List<DecodedSample> weighed = new ArrayList<>();
        long left = complete.heapBytes - heapBytesThen;
        int waiting = largestFirst.size();
        for (DecodedSample sample : largestFirst) {
            long weight = Math.max(sample.weight(), left / waiting--);
            left -= weight;
            if (!ProfilerThread.owns(sample.origin())) {
                weighed.add(sample.weighing(weight));
            }
        }
        return weighed;
    }
}
