package dev.sonde.engine;

import dev.sonde.core.Allocations;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.sample.Metric;
import java.util.List;

/** Has the VM sample allocations as often as the most demanding recording needs. */
final class AllocationSource {
    private static final int PIECE_BYTES = 512;
    private static final int ENOUGH_EVIDENCE = 100;
    private static final int MOST_PRIMED_BYTES = 64 << 20;

    /**
     * Up to JDK 24, HotSpot passes over too many of the objects that it allocates outside a thread's buffer, unless they
     * are far larger than the interval. Where such objects matter, it samples at this interval, and recordings thin that.
     */
    private static final long INTERVAL_FOR_ARRAYS = 32 << 10;

    private static final boolean MISSES_ARRAYS = Runtime.version().feature() <= 24 && !OpenJ9.IS_RUNNING;

    /** Keeps the JIT from dropping the allocation. */
    @SuppressWarnings("unused")
    private static volatile byte[] piece = new byte[0];

    private static volatile boolean tookJvmti;
    private static volatile boolean isOn;

    private final Session session;
    private final Ledger ledger = new Ledger();
    private long interval;
    private boolean tracking;
    private long lost;

    /** Rises with each sample of such an object, and falls slowly with the others. */
    private int arrayEvidence;

    AllocationSource(Session session) {
        this.session = session;
    }

    static boolean tookJvmti() {
        return tookJvmti;
    }

    /**
     * The VM looks for samples only from a thread's next allocation buffer on, and first uses up the distance that it
     * drew for an earlier interval. A short task would end before that, so its thread allocates until it is sampled.
     */
    static void primeCallingThread() {
        try {
            if (isOn && Allocations.beginPriming()) {
                allocateUntilSampled();
            }
        } catch (AssertionError | VirtualMachineError e) {
            OwnThread.rethrowUnlessShortage(e);
        }
    }

    private static void allocateUntilSampled() {

        long before = Allocations.timesSampled();
        for (int done = 0; done < MOST_PRIMED_BYTES && Allocations.timesSampled() == before; ) {
            for (int i = 0; i < 16; i++, done += PIECE_BYTES) {
                piece = new byte[PIECE_BYTES];
            }
        }
    }

    /** Any thread may ask. */
    static long bytesBeforeSampling(boolean carriersOnly) {
        return tookJvmti ? Allocations.bytesBeforeSampling(carriersOnly) : 0;
    }

    static long intervalFor(List<Recording> recordings) {
        long least = 0;
        for (Recording recording : recordings) {
            Request request = recording.request();
            if (request.isInBytes() && (least == 0 || request.interval() < least)) {
                least = request.interval();
            }
        }
        return least;
    }

    void serve(List<Recording> recordings) {
        long asked = intervalFor(recordings);
        arrayEvidence = asked == 0 ? 0 : arrayEvidence;
        long wanted = arrayEvidence >= ENOUGH_EVIDENCE ? Math.min(asked, INTERVAL_FOR_ARRAYS) : asked;
        boolean live = false;
        for (Recording recording : recordings) {
            live |= recording.request().metric() == Metric.LIVE;
        }
        if (wanted != interval || live != tracking) {
            tookJvmti = true;
            // Linking allocates, which no thread of the program's should be seen to do.
            var _ = Allocations.beginPriming();
            var _ = Allocations.timesSampled();
            session.sampleAllocations(wanted, live);
            interval = wanted;
            tracking = live;
            isOn = wanted != 0;
        }
    }

    Allocation weigh(RawSample sample, Tracked object) {
        if (lost != session.lostBytes()) {
            lost = session.lostBytes();
            ledger.forget();
        }
        if (MISSES_ARRAYS && interval > INTERVAL_FOR_ARRAYS && arrayEvidence < ENOUGH_EVIDENCE) {
            watchFor(sample.weight());
        }
        return ledger.weigh(sample, object);
    }

    private void watchFor(long size) {
        boolean mayBeMissed = size >= 2 * INTERVAL_FOR_ARRAYS && size < 6 * interval;
        arrayEvidence = Math.max(0, arrayEvidence + (mayBeMissed ? 20 : -1));
        if (arrayEvidence >= ENOUGH_EVIDENCE) {
            session.sampleAllocations(INTERVAL_FOR_ARRAYS, tracking);
            interval = INTERVAL_FOR_ARRAYS;
        }
    }

    /** For when sampling begins anew. The ring must have been read. */
    void forgetThreads() {
        ledger.forget();
    }
}
