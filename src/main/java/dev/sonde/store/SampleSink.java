package dev.sonde.store;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.SampleView;
import dev.sonde.decode.AllocationSites;
import dev.sonde.decode.DecodedSample;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Holder;
import dev.sonde.model.LongPairMap;
import dev.sonde.model.Origin;
import dev.sonde.model.SnippetFrames;
import dev.sonde.model.Stack;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Stores one recording's samples, at its own interval and depth. */
final class SampleSink {
    record RatedStack(Stack stack, Flaw flaw, boolean leftOut) {}

    private static final int MAX_KNOWN_STACKS = 5000;

    private final RecordingConfig config;
    private final long epoch;
    private final SlidingWindow window;
    private final @Nullable ConsumerThread consumerThread;
    private final SplittableRandom random = new SplittableRandom();
    private final SnippetFrames snippets = new SnippetFrames();
    private LongPairMap<RatedStack> known = new LongPairMap<>();
    private long unsampled;
    private long due;
    private boolean isExact = true;

    SampleSink(RecordingConfig config, long epoch, SlidingWindow window, @Nullable ConsumerThread consumerThread) {
        this.config = config;
        this.epoch = epoch;
        this.window = window;
        this.consumerThread = consumerThread;
        this.due = config.interval() / 2;
    }

    /** Returns the sample as it was stored, if all that are like it would be stored in the same way. */
    @Nullable
    Event offer(SampleView sample, Origin origin, SampleDecoder decoder) {
        long weight = thin(sample.weight(), sample.interval());
        if (weight <= 0) {
            return null;
        }
        RatedStack stack = stackOf(decoder);
        add(stack, weight, sample.time(), origin);
        boolean isTypical = sample.interval() >= config.interval() && !stack.leftOut && isFinal(stack.flaw);
        return isTypical ? window.store().last() : null;
    }

    /** The next walk that fails in the same way gets its own chance to be taken again. */
    private static boolean isFinal(Flaw flaw) {
        return flaw != Flaw.RETAKEN && flaw != Flaw.BROKEN;
    }

    void offer(DecodedSample decoded, long samplingInterval) {
        long weight = thin(decoded.weight(), samplingInterval);
        List<Frame> frames = decoded.frames();
        if (weight > 0 && !(config.isInBytes() && isNotThePrograms(frames.toArray(new Frame[0]), frames.size()))) {
            DecodedSample owner = decoded.holder();
            Holder holder = owner == null
                    ? null
                    : new Holder(
                            owner.origin().threadId(),
                            owner.origin().threadName(),
                            owner.origin().state(),
                            stackOf(owner).stack);
            add(
                    stackOf(decoded),
                    weight,
                    decoded.time(),
                    holder == null ? decoded.origin() : decoded.origin().behind(holder));
        }
    }

    private RatedStack stackOf(DecodedSample decoded) {
        Frame[] frames = decoded.frames().toArray(new Frame[0]);
        return cut(frames, snippets.tidy(frames, frames.length), null, decoded.flaw(), false);
    }

    private RatedStack cut(Frame[] frames, int count, @Nullable Frame root, Flaw flaw, boolean leftOut) {
        boolean cut = count > config.depth();
        Stack stack =
                window.store().stacks().intern(frames, Math.min(count, config.depth()), cut ? Frame.TRUNCATED : root);
        return new RatedStack(stack, cut ? Flaw.TRUNCATED : flaw, leftOut);
    }

    /**
     * While another recording has samples taken faster, one stands for those around it.
     *
     * @return the weight to give this sample, or 0 to drop it
     */
    private long thin(long weight, long samplingInterval) {
        if (samplingInterval >= config.interval()) {
            return weight;
        }
        unsampled += weight;
        if (unsampled < due) {
            return 0;
        }
        long all = unsampled;
        unsampled = 0;
        due = config.interval() / 2 + random.nextLong(config.interval()) - Math.min(weight, config.interval()) / 2;
        return all;
    }

    /** Sizes differ widely, so each sample takes its own chance, and not the weight of those before it. */
    static long thinBytes(long weight, long interval, SplittableRandom random) {
        return weight >= interval ? weight : random.nextLong(interval) < weight ? interval : 0;
    }

    /** @param live where the objects are tracked, if they are */
    void offerAllocation(
            AllocationSample allocation, Origin origin, SampleDecoder decoder, @Nullable LiveObjects live) {
        long interval = live == null ? config.interval() : live.interval();
        long weight = allocation.interval() < interval
                ? thinBytes(allocation.weight(), interval, random)
                : allocation.weight();
        if (weight == 0) {
            return;
        }
        RatedStack stack = stackOf(decoder);
        isExact &= stack.leftOut || allocation.interval() == 1;
        if (live == null) {
            add(stack, weight, allocation.time(), origin);
        } else if (!stack.leftOut) {
            Event allocated = new Event(stack.stack, weight, 1, epoch + allocation.time(), origin, stack.flaw);
            deliver(allocated);
            if (live.add(allocation.object(), allocated, allocated.epochNanos() - config.window())) {
                window.renewStore();
                forgetStacks();
            }
        }
    }

    /** Whether each allocation so far was sampled while the VM sampled all of them. */
    boolean isExact() {
        return isExact;
    }

    void add(RatedStack stack, long weight, long nanoTime, Origin origin) {
        if (!stack.leftOut) {
            deliver(window.store().add(stack.stack, weight, epoch + nanoTime, origin, stack.flaw));
        }
    }

    private void deliver(Event event) {
        if (consumerThread != null) {
            consumerThread.offer(event);
        }
    }

    RatedStack marker(String text, Flaw flaw) {
        return new RatedStack(window.store().stacks().call(null, Frame.marker(text)), flaw, false);
    }

    /** The stack with one more frame on top. */
    RatedStack call(RatedStack caller, Frame frame) {
        return new RatedStack(window.store().stacks().call(caller.stack, frame), caller.flaw, caller.leftOut);
    }

    RatedStack stackOf(SampleDecoder decoder) {
        RatedStack stack = known.get(decoder.fingerprint(), 0);
        return stack != null ? stack : learn(decoder);
    }

    private RatedStack learn(SampleDecoder decoder) {
        decoder.decode();
        RatedStack learnt =
                cut(decoder.frames(), decoder.frameCount(), decoder.root(), decoder.flaw(), isLeftOut(decoder));
        if (known.size() >= MAX_KNOWN_STACKS) {
            forgetStacks();
        }
        if (isFinal(decoder.flaw())) {
            known.put(decoder.fingerprint(), 0, learnt);
        }
        return learnt;
    }

    private boolean isLeftOut(SampleDecoder decoder) {
        return config.isInBytes() ? isNotThePrograms(decoder.frames(), decoder.frameCount()) : decoder.isIdleWait();
    }

    /** In a profile of the whole JVM, JUnit is part of the program. */
    private boolean isNotThePrograms(Frame[] frames, int count) {
        return AllocationSites.isSondes(frames, count)
                || (config.scope() == RecordingConfig.Scope.TASK && AllocationSites.isJUnits(frames, count));
    }

    void forgetStacks() {
        known = new LongPairMap<>();
    }
}
