package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Allocations;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.model.Metrics;
import dev.sonde.sample.Metric;
import dev.sonde.store.AllocationSample;
import dev.sonde.store.SampleCollector;
import dev.sonde.store.WeakHandle;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JvmtiUse;
import dev.sonde.vm.Vm;
import java.util.List;

/** Has the VM sample allocations as often as the most demanding recording needs. */
public final class AllocationSource implements EventSource {
    private static final int PIECE_BYTES = 512;
    private static final int ENOUGH_EVIDENCE = 100;
    private static final int MAX_PRIMED_BYTES = 64 << 20;

    /**
     * Up to JDK 24, HotSpot passes over too many of the objects that it allocates outside a thread's buffer, unless they
     * are far larger than the interval. Where such objects matter, it samples at this interval, and recordings thin that.
     */
    private static final long INTERVAL_FOR_ARRAYS = 32 << 10;

    /** Keeps the JIT from dropping the allocation. */
    @SuppressWarnings("unused")
    private static volatile byte[] piece = new byte[0];

    private static volatile boolean isOn;

    private final Session session;
    private final AllocationWeigher weigher = new AllocationWeigher();
    private long interval;
    private boolean tracking;
    private long lost;

    /** Rises with each sample of such an object, and falls slowly with the others. */
    private int arrayEvidence;

    AllocationSource(Session session) {
        this.session = session;
    }

    /**
     * The VM looks for samples only from a thread's next allocation buffer on, and first uses up the distance that it
     * drew for an earlier interval. A short task would end before that, so its thread allocates until it is sampled.
     */
    public static void primeCallingThread() {
        try {
            if (isOn && Allocations.beginPriming()) {
                allocateUntilSampled();
            }
        } catch (AssertionError | VirtualMachineError e) {
            ProfilerThread.rethrowUnlessOutOfMemory(e);
        }
    }

    private static void allocateUntilSampled() {

        long before = Allocations.timesSampled();
        for (int done = 0; done < MAX_PRIMED_BYTES && Allocations.timesSampled() == before; ) {
            for (int i = 0; i < 16; i++, done += PIECE_BYTES) {
                piece = new byte[PIECE_BYTES];
            }
        }
    }

    /** Any thread may ask. */
    static long bytesBeforeSampling(boolean carriersOnly) {
        return JvmtiUse.ALLOCATIONS.isTaken() ? Allocations.bytesBeforeSampling(carriersOnly) : 0;
    }

    static long intervalFor(List<SampleCollector> collectors) {
        long least = 0;
        for (SampleCollector collector : collectors) {
            RecordingConfig config = collector.config();
            if (Metrics.isOfHeap(config.metric()) && (least == 0 || config.interval() < least)) {
                least = config.interval();
            }
        }
        return least;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        long asked = intervalFor(collectors);
        arrayEvidence = asked == 0 ? 0 : arrayEvidence;
        long wanted = arrayEvidence >= ENOUGH_EVIDENCE ? Math.min(asked, INTERVAL_FOR_ARRAYS) : asked;
        boolean live = false;
        for (SampleCollector collector : collectors) {
            live |= collector.config().metric() == Metric.LIVE;
        }
        if (wanted != interval || live != tracking) {
            JvmtiUse.ALLOCATIONS.take();
            // Linking allocates, which no thread of the program's should be seen to do.
            var _ = Allocations.beginPriming();
            var _ = Allocations.timesSampled();
            if (!session.sampleAllocations(wanted, live)) {
                throw new IllegalStateException(Vm.running().whyNoAllocationSamples());
            }
            interval = wanted;
            tracking = live;
            isOn = wanted != 0;
        }
    }

    boolean isOn() {
        return isOn;
    }

    AllocationSample weigh(SampleView sample, WeakHandle object) {
        if (lost != session.lostBytes()) {
            lost = session.lostBytes();
            weigher.forget();
        }
        if (Vm.running().missesArrays() && interval > INTERVAL_FOR_ARRAYS && arrayEvidence < ENOUGH_EVIDENCE) {
            watchFor(sample.weight());
        }
        return weigher.weigh(sample, object);
    }

    private void watchFor(long size) {
        boolean mayBeMissed = size >= 2 * INTERVAL_FOR_ARRAYS && size < 6 * interval;
        arrayEvidence = Math.max(0, arrayEvidence + (mayBeMissed ? 20 : -1));
        if (arrayEvidence >= ENOUGH_EVIDENCE && session.sampleAllocations(INTERVAL_FOR_ARRAYS, tracking)) {
            interval = INTERVAL_FOR_ARRAYS;
        }
    }

    /** For when sampling begins anew. The ring must have been read. */
    void forgetThreads() {
        weigher.forget();
    }
}
