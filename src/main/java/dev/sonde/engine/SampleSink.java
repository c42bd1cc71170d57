package dev.sonde.engine;

import dev.sonde.core.RawSample;
import dev.sonde.portable.Glimpse;
import dev.sonde.store.Event;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import dev.sonde.store.SnippetFrames;
import dev.sonde.store.Stack;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Stores one recording's samples, at its own interval and depth. */
final class SampleSink {
    record Judged(Stack stack, Flaw flaw, boolean leftOut) {}

    private static final int MOST_KNOWN_STACKS = 5000;

    private final Request request;
    private final long epoch;
    private final History history;
    private final @Nullable Delivery delivery;
    private final SplittableRandom random = new SplittableRandom();
    private final SnippetFrames snippets = new SnippetFrames();
    private PairMap<Judged> known = new PairMap<>();
    private long unsampled;
    private long due;
    private boolean isExact = true;

    SampleSink(Request request, long epoch, History history, @Nullable Delivery delivery) {
        this.request = request;
        this.epoch = epoch;
        this.history = history;
        this.delivery = delivery;
        this.due = request.interval() / 2;
    }

    void offer(RawSample sample, Origin origin, Decoder decoder) {
        long weight = thin(sample.weight(), sample.interval());
        if (weight > 0) {
            add(stackOf(decoder), weight, sample.time(), origin);
        }
    }

    void offer(Glimpse glimpse, long pace) {
        long weight = thin(glimpse.weight(), pace);
        Frame[] frames = glimpse.frames().toArray(new Frame[0]);
        if (weight > 0 && !(request.isInBytes() && isNotThePrograms(frames, frames.length))) {
            Judged stack = cut(frames, snippets.tidy(frames, frames.length), null, glimpse.flaw(), false);
            add(stack, weight, glimpse.time(), glimpse.origin());
        }
    }

    private Judged cut(Frame[] frames, int count, @Nullable Frame root, Flaw flaw, boolean leftOut) {
        boolean cut = count > request.depth();
        Stack stack =
                history.store().stacks().intern(frames, Math.min(count, request.depth()), cut ? Frame.TRUNCATED : root);
        return new Judged(stack, cut ? Flaw.TRUNCATED : flaw, leftOut);
    }

    /**
     * While another recording has samples taken faster, one stands for those around it.
     *
     * @return the weight to give this sample, or 0 to drop it
     */
    private long thin(long weight, long pace) {
        if (pace >= request.interval()) {
            return weight;
        }
        unsampled += weight;
        if (unsampled < due) {
            return 0;
        }
        long all = unsampled;
        unsampled = 0;
        due = request.interval() / 2 + random.nextLong(request.interval()) - Math.min(weight, request.interval()) / 2;
        return all;
    }

    /** Sizes differ widely, so each sample takes its own chance, and not the weight of those before it. */
    static long thinBytes(long weight, long interval, SplittableRandom random) {
        return weight >= interval ? weight : random.nextLong(interval) < weight ? interval : 0;
    }

    /** @param survivors where the objects are tracked, if they are */
    void offerAllocation(Allocation allocation, Origin origin, Decoder decoder, @Nullable Survivors survivors) {
        long interval = survivors == null ? request.interval() : survivors.interval();
        long weight = allocation.interval() < interval
                ? thinBytes(allocation.weight(), interval, random)
                : allocation.weight();
        if (weight == 0) {
            return;
        }
        Judged stack = stackOf(decoder);
        isExact &= stack.leftOut || allocation.interval() == 1;
        if (survivors == null) {
            add(stack, weight, allocation.time(), origin);
        } else if (!stack.leftOut) {
            Event birth = new Event(stack.stack, weight, 1, epoch + allocation.time(), origin, stack.flaw);
            deliver(birth);
            if (survivors.add(allocation.object(), birth, birth.epochNanos() - request.window())) {
                history.renewStore();
                forgetStacks();
            }
        }
    }

    /** Whether each allocation so far was sampled while the VM sampled all of them. */
    boolean isExact() {
        return isExact;
    }

    void add(Judged stack, long weight, long nanoTime, Origin origin) {
        if (!stack.leftOut) {
            deliver(history.store().add(stack.stack, weight, epoch + nanoTime, origin, stack.flaw));
        }
    }

    private void deliver(Event event) {
        if (delivery != null) {
            delivery.offer(event);
        }
    }

    Judged marker(String text, Flaw flaw) {
        return new Judged(history.store().stacks().call(null, Frame.marker(text)), flaw, false);
    }

    /** The stack with one more frame on top. */
    Judged call(Judged caller, Frame frame) {
        return new Judged(history.store().stacks().call(caller.stack, frame), caller.flaw, caller.leftOut);
    }

    Judged stackOf(Decoder decoder) {
        Judged stack = known.get(decoder.fingerprint(), 0);
        return stack != null ? stack : learn(decoder);
    }

    private Judged learn(Decoder decoder) {
        decoder.decode();
        Judged learnt = cut(decoder.frames(), decoder.frameCount(), decoder.root(), decoder.flaw(), isLeftOut(decoder));
        if (known.size() >= MOST_KNOWN_STACKS) {
            forgetStacks();
        }
        // The next walk that fails in the same way gets its own chance to be taken again.
        if (decoder.flaw() != Flaw.RETAKEN && decoder.flaw() != Flaw.BROKEN) {
            known.put(decoder.fingerprint(), 0, learnt);
        }
        return learnt;
    }

    private boolean isLeftOut(Decoder decoder) {
        return request.isInBytes() ? isNotThePrograms(decoder.frames(), decoder.frameCount()) : decoder.isIdleWait();
    }

    /** In a profile of the whole JVM, JUnit is part of the program. */
    private boolean isNotThePrograms(Frame[] frames, int count) {
        return AllocationSites.isSondes(frames, count)
                || (request.scope() == Request.Scope.TASK && AllocationSites.isJUnits(frames, count));
    }

    void forgetStacks() {
        known = new PairMap<>();
    }
}
