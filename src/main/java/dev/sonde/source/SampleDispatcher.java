package dev.sonde.source;

import dev.sonde.core.RawMethod;
import dev.sonde.core.RawTick;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.decode.SampleOwner;
import dev.sonde.decode.SampleOwners;
import dev.sonde.model.Event;
import dev.sonde.store.AllocationSample;
import dev.sonde.store.SampleCollector;
import dev.sonde.store.WeakHandle;
import dev.sonde.thread.PlatformThreads;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.StackWalkers;
import java.util.List;

/** Offers each record of the ring buffer to all collectors. */
final class SampleDispatcher implements Session.Reader {
    private final Session session;
    private final StackWalkers walkers;
    private final SampleDecoder decoder;
    private final SampleOwners owners;
    private final AllocationSource allocations;
    private final List<SampleCollector> collectors;
    private final RepeatedSamples repeats;

    SampleDispatcher(
            Session session,
            StackWalkers walkers,
            SampleDecoder decoder,
            SampleOwners owners,
            AllocationSource allocations,
            List<SampleCollector> collectors) {
        this.session = session;
        this.walkers = walkers;
        this.decoder = decoder;
        this.owners = owners;
        this.allocations = allocations;
        this.collectors = collectors;
        repeats = new RepeatedSamples(owners);
    }

    /** Reads the records that have been claimed so far, and says whether all were committed. */
    boolean read(int librariesUnloaded) {
        repeats.begin(collectors, librariesUnloaded);
        try {
            return session.read(this, repeats);
        } finally {
            repeats.end();
        }
    }

    @Override
    public void method(RawMethod method) {
        decoder.learn(method);
    }

    @Override
    public void sample(SampleView sample) {
        if (sample.isCheck()) {
            return;
        }

        boolean isVerified = walkers.isVerified(sample, session);
        decoder.look(sample, isVerified);
        if (sample.source() == SampleView.Source.ALLOCATION || sample.source() == SampleView.Source.NATIVE_MEMORY) {
            allocation(sample);
            return;
        }
        SampleOwner owner = owners.of(sample);
        boolean isObserved = sample.source() == SampleView.Source.WALL || sample.source() == SampleView.Source.LOCK;
        if (isObserved && PlatformThreads.isIdleService(owner.origin().threadName())) {
            return;
        }
        // One of Sonde's threads may be sampled in the moment before it gives up its clock.
        for (int i = 0; i < collectors.size() && !ProfilerThread.owns(owner.origin()); i++) {
            SampleCollector collector = collectors.get(i);
            Event stored = collector.offer(sample, owner, decoder);
            if (stored != null && isVerified) {
                repeats.learn(sample, owner, collector, stored);
            }
        }
    }

    @Override
    public void tick(RawTick tick) {

        for (int i = 0; i < collectors.size(); i++) {
            collectors.get(i).offer(tick);
        }
    }

    private void allocation(SampleView sample) {
        WeakHandle object = new WeakHandle(sample.object());
        try {
            SampleOwner owner = owners.of(sample);
            AllocationSample found = sample.source() == SampleView.Source.ALLOCATION
                    ? allocations.weigh(sample, object)
                    : new AllocationSample(sample.time(), sample.weight(), sample.interval(), object);
            for (int i = 0; i < collectors.size() && !ProfilerThread.owns(owner.origin()); i++) {
                collectors.get(i).offer(sample, owner, decoder, found);
            }
        } finally {
            object.release();
        }
    }
}
