package dev.sonde.engine;

import dev.sonde.core.Allocations;
import dev.sonde.core.Core;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.sample.Metric;
import java.util.List;

/** Has the VM sample allocations as often as the most demanding recording needs. */
final class AllocationSource {
    private static final int PIECE_BYTES = 512;
    private static final int MOST_PRIMED_BYTES = 64 << 20;

    /** Keeps the JIT from dropping the allocation. */
    @SuppressWarnings("unused")
    private static volatile byte[] piece = new byte[0];

    private static volatile boolean tookJvmti;

    private final Session session;
    private final Ledger ledger = new Ledger();
    private long interval;
    private boolean tracking;
    private long lost;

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
            allocateUntilSampled();
        } catch (AssertionError | VirtualMachineError e) {
            OwnThread.rethrowUnlessShortage(e);
        }
    }

    private static void allocateUntilSampled() {
        int self = Core.systemId();
        long before = Allocations.timesSampled(self);
        for (int done = 0; done < MOST_PRIMED_BYTES && Allocations.timesSampled(self) == before; ) {
            for (int i = 0; i < 16; i++, done += PIECE_BYTES) {
                piece = new byte[PIECE_BYTES];
            }
        }
    }

    /** In bytes; 0 while off. */
    long interval() {
        return interval;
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
        long wanted = intervalFor(recordings);
        boolean live = false;
        for (Recording recording : recordings) {
            live |= recording.request().metric() == Metric.LIVE;
        }
        if (wanted != interval || live != tracking) {
            tookJvmti = true;
            session.sampleAllocations(wanted, live);
            interval = wanted;
            tracking = live;
            ledger.forget();
        }
    }

    long weigh(RawSample sample) {
        if (lost != session.lostBytes()) {
            lost = session.lostBytes();
            ledger.forget();
        }
        return interval == 0 ? 0 : ledger.weigh(sample, interval);
    }
}
