package dev.sonde.engine;

import dev.sonde.core.Way;
import dev.sonde.label.Roster;
import dev.sonde.portable.AllocationEvents;
import dev.sonde.portable.Glimpse;
import dev.sonde.portable.ProcessClock;
import dev.sonde.portable.Translation;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Units;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Feeds recordings without the native core, from a thread for each metric. Its monitor guards their samples. */
final class PortableSampler implements Backend {
    /** An ended recording that nobody has asked for by then is finished unasked. */
    private static final long UNCLAIMED_NANOS = 10_000_000;

    private static final PortableSampler INSTANCE = new PortableSampler();

    private final long epoch = Sampler.epoch();
    private final List<Recording> recordings = new ArrayList<>();
    private final Map<Metric, String> reasons = new EnumMap<>(Metric.class);
    private final Map<Metric, Poller> pollers = new EnumMap<>(Metric.class);
    private final AtomicLong ownCpu = new AtomicLong();
    private @Nullable Follower allocations;

    private PortableSampler() {}

    /** @param reason why the native core cannot serve, in whole sentences; or empty if this sampler was asked for */
    static Recording start(Request request, @Nullable Delivery delivery, String reason) {
        try {
            return INSTANCE.add(request, delivery, reason);
        } catch (UnsupportedOperationException | LinkageError e) {
            String cause = e instanceof LinkageError
                    ? "a module is missing. Give --add-modules java.management,jdk.jfr"
                    : e.getMessage();
            throw new UnsupportedOperationException(
                    (reason + " The portable sampler cannot sample " + request.metric() + ": " + cause + '.').strip(),
                    e);
        }
    }

    private synchronized Recording add(Request request, @Nullable Delivery delivery, String reason) {
        if (request.metric() == Metric.LIVE) {
            throw new UnsupportedOperationException("no public API follows sampled objects");
        }
        Roster.open();
        meter();
        Recording recording = new Recording(request, Way.PORTABLE, epoch, this, delivery);
        recordings.add(recording);
        try {
            adjust();
            if (delivery != null) {
                delivery.start();
            }
        } catch (RuntimeException | Error e) {
            recordings.remove(recording);
            adjust();
            throw e;
        }
        reasons.put(request.metric(), reason);
        recording.open(meter());
        return recording;
    }

    private void adjust() {
        for (Metric metric : List.of(Metric.CPU, Metric.WALL, Metric.LOCK)) {
            List<Recording> own = Tickers.recordingsOf(metric, recordings);
            Poller poller = pollers.get(metric);
            if (poller != null) {
                poller.serve(own);
            } else if (!own.isEmpty()) {
                poller = new Poller(metric, own, this);
                poller.start();
                pollers.put(metric, poller);
            }
            if (own.isEmpty()) {
                pollers.remove(metric);
            }
        }
        boolean wanted = AllocationSource.intervalFor(recordings) > 0;
        if (allocations != null && !wanted) {
            allocations.finish();
            allocations = null;
        } else if (allocations == null && wanted) {
            Follower follower = follow(Metric.ALLOC, new AllocationEvents());
            follower.awaitRecording();
            allocations = follower;
        }
    }

    Follower follow(Metric metric, Translation translation) {
        Follower follower = new Follower(metric, translation, this, epoch);
        follower.start();
        return follower;
    }

    private synchronized @Nullable Follower followerOf(Metric metric) {
        Poller poller = pollers.get(metric);
        return poller != null ? poller.follower() : metric == Metric.ALLOC ? allocations : null;
    }

    /** Counts CPU time as Sonde's own. */
    void charge(long cost) {
        ownCpu.addAndGet(cost);
    }

    /**
     * Shares out the samples of one round.
     *
     * @param upTo the time before which no more samples of this metric will come
     * @param pace the interval at which they are being taken
     * @param cost the CPU time that taking them took
     */
    synchronized void offer(Metric metric, long upTo, List<Glimpse> glimpses, long pace, long cost) {
        charge(cost);
        long now = System.nanoTime();
        for (Recording recording : List.copyOf(recordings)) {
            for (Glimpse glimpse : glimpses) {
                if (!OwnThread.owns(glimpse.origin())) {
                    recording.offer(glimpse, pace);
                }
            }
            recording.age(now);
            if (recording.request().metric() == metric && recording.endedBefore(upTo - UNCLAIMED_NANOS)) {
                recording.finish();
            }
        }
    }

    synchronized void failed(Throwable cause) {
        recordings.forEach(recording -> recording.failed(cause));
    }

    @Override
    public Dataset call(Recording recording, Supplier<Dataset> work) {
        Follower follower = followerOf(recording.request().metric());
        if (follower != null) {
            follower.catchUp();
        }
        synchronized (this) {
            return work.get();
        }
    }

    @Override
    public Meter meter() {
        return new Meter(System.nanoTime(), ProcessClock.nanos(), ownCpu.get(), 0, 0, 0, 0, 0, 0, 0);
    }

    @Override
    public int systemId() {
        return 0;
    }

    @Override
    public synchronized void join(Recording recording) {
        recordings.add(recording);
        adjust();
    }

    @Override
    public Dataset snapshot(Recording recording, Meter meter) {
        Request request = recording.request();
        String reason = reasons.getOrDefault(request.metric(), "");
        String engine = "Engine: the portable sampler" + (reason.isEmpty() ? ", as asked." : ". " + reason);
        String every = "Clock: every " + Units.weight(request.metric(), request.interval());
        String clock = switch (request.metric()) {
            case CPU -> every + ", weighted by each platform thread's CPU clock.";
            case WALL, LOCK ->
                every + ", for platform threads, and for virtual threads that have used a label or a task.";
            case ALLOC, LIVE -> "Clock: Flight Recorder's allocation samples, up to 2,000 a second, at any interval.";
        };
        List<String> notes = new ArrayList<>(List.of(engine, clock));
        Follower follower = followerOf(request.metric());
        if (follower != null && !request.isInBytes()) {
            notes.add(noteOnVirtualThreads(request.metric(), follower.isRecording()));
        }
        return recording.dataset(meter, notes, 0);
    }

    private static String noteOnVirtualThreads(Metric metric, boolean recorded) {
        return "Virtual threads' " + (metric == Metric.CPU ? "frames" : "waits for monitors")
                + " come from Flight Recorder, "
                + (recorded ? "from the moment when it had started." : "which has not started yet, or cannot.");
    }

    @Override
    public Dataset remove(Recording recording, Meter meter) {
        try {
            return snapshot(recording, meter);
        } finally {
            recordings.remove(recording);
            recording.close();
            adjust();
        }
    }
}
