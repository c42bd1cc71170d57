package dev.sonde.engine;

import dev.sonde.core.Clocks;
import dev.sonde.core.RawSample;
import dev.sonde.core.Way;
import dev.sonde.store.Dataset;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import dev.sonde.store.SampleStore;
import dev.sonde.store.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One recorder's share of the engine's samples: those of its span and scope, at its own interval and depth. */
public final class Recording {
    /** Known only once the caller has its answer, so that starting is no part of the profile. */
    private record Beginning(long nanoTime, Origin caller, int callerSystemId) {}

    private record Known(Stack stack, Flaw flaw) {}

    private static final int MOST_KNOWN_STACKS = 5000;

    private final Request request;
    private final Way way;
    private final long epoch;
    private final Sampler sampler;
    private volatile @Nullable Beginning beginning;
    private volatile @Nullable Meter closing;
    private volatile @Nullable Dataset result;

    // The rest belongs to the engine's thread.
    private final Account account = new Account();
    private final SplittableRandom random = new SplittableRandom();
    private SampleStore store = new SampleStore();
    private PairMap<Known> known = new PairMap<>();
    private long unsampled;
    private long due;

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    Recording(Request request, Way way, long epoch, Sampler sampler) {
 this.sampler = sampler;
        this.epoch = epoch;
        this.request = request;
        this.way = way;
        this.due = request.interval() / 2;
    }

    /** What has been recorded so far. */
    public Dataset snapshot() {
        Meter now = readMeter(false);
        return now == null ? stop() : EngineThread.call(_ -> result != null ? result : sampler.snapshot(this, now));
    }

    /** Ends the recording. Every call gives the same result. */
    public Dataset stop() {
        readMeter(true);
        Dataset last = result;
        return last != null ? last : EngineThread.call(_ -> finish());
    }

    /** Null once the recording has ended, since its sampler may be gone soon after. */
    private synchronized @Nullable Meter readMeter(boolean last) {
        if (closing != null) {
            return null;
        }
        Meter now = sampler.meter();
        closing = last ? now : null;
        return now;
    }

    private Dataset finish() {
        Dataset last = result;
        if (last == null) {
            last = sampler.remove(this, Objects.requireNonNull(closing));
            result = last;
            store = new SampleStore();
            known = new PairMap<>();
        }
        return last;
    }

    private boolean isAfterEnd(RawSample sample) {
        Meter end = closing;
        return end != null && sample.time() > end.time();
    }

    Request request() {
        return request;
    }

    Way way() {
        return way;
    }

    void open(Meter meter) {
        account.open(meter);
    }

    void failed(Throwable cause) {
        account.failed(cause);
    }

    void begin(Thread caller, int systemId) {
        Origin origin = new Origin(caller.threadId(), caller.getName(), Thread.State.RUNNABLE, Map.of());
        beginning = new Beginning(System.nanoTime(), origin, systemId);
    }

    /** Whether a sample falls in this recording's span and scope. */
    boolean covers(RawSample sample) {
        Beginning from = beginning;
        return from != null
                && sample.time() >= from.nanoTime
                && !isAfterEnd(sample)
                && (request.scope() != Request.Scope.TASK || isCaller(sample, from));
    }

    /** Where the core cannot read Java's id of a thread, the system's must do. */
    private static boolean isCaller(RawSample sample, Beginning from) {
        return sample.threadId() == 0
                ? sample.systemId() == from.callerSystemId
                : sample.threadId() == from.caller.threadId();
    }

    void offer(RawSample sample, Decoder decoder, long clockInterval) {
        if (sample.way() != way || isAfterEnd(sample)) {
            return;
        }
        if (!covers(sample)) {
            account.skip(sample);
            return;
        }
        long weight = clockInterval < request.interval() ? thin(sample.weight()) : sample.weight();
        if (weight > 0) {
            Beginning from = Objects.requireNonNull(beginning);
            boolean anonymousCaller = sample.threadId() == 0 && isCaller(sample, from);
            keep(decoder, weight, epoch + sample.time(), anonymousCaller ? from.caller : decoder.origin());
        }
        account.take(sample);
    }

    /** While another recording has the clocks run faster, one sample stands for those around it. */
    private long thin(long weight) {
        unsampled += weight;
        if (unsampled < due) {
            return 0;
        }
        long all = unsampled;
        unsampled = 0;
        due = request.interval() / 2 + random.nextLong(request.interval()) - Math.min(weight, request.interval()) / 2;
        return all;
    }

    private void keep(Decoder decoder, long weight, long time, Origin origin) {
        Known stack = known.get(decoder.fingerprint(), 0);
        if (stack == null) {
            stack = learn(decoder);
        }
        store.add(stack.stack, weight, time, origin, stack.flaw);
    }

    private Known learn(Decoder decoder) {
        decoder.decode();
        boolean cut = decoder.frameCount() > request.depth();
        Stack stack = store.stacks()
                .intern(
                        decoder.frames(),
                        Math.min(decoder.frameCount(), request.depth()),
                        cut ? Frame.TRUNCATED : decoder.root());
        Known learnt = new Known(stack, cut ? Flaw.TRUNCATED : decoder.flaw());
        if (known.size() >= MOST_KNOWN_STACKS) {
            known = new PairMap<>();
        }
        // The next walk that fails in the same way gets its own chance to be taken again.
        if (decoder.flaw() != Flaw.RETAKEN && decoder.flaw() != Flaw.BROKEN) {
            known.put(decoder.fingerprint(), 0, learnt);
        }
        return learnt;
    }

    Dataset dataset(Meter meter, String engine, Clocks clocks) {
        Beginning from = Objects.requireNonNull(beginning);
        return new Dataset(
                request.metric(),
                request.interval(),
                Instant.ofEpochSecond(0, epoch + from.nanoTime),
                Duration.ofNanos(meter.time() - from.nanoTime),
                store.events(),
                account.provenance(request, meter, engine, clocks));
    }
}
