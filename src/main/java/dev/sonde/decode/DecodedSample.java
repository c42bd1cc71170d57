package dev.sonde.decode;

import dev.sonde.core.SampleHeader;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One sample of the portable sampler's.
 *
 * @param tasks those that its thread was working for
 * @param frames innermost first, and at least one
 * @param holder for a wait for a lock, a sample of its owner
 */
public record DecodedSample(
        Metric metric,
        long time,
        long weight,
        Origin origin,
        List<Long> tasks,
        boolean isVirtual,
        List<Frame> frames,
        Flaw flaw,
        @Nullable DecodedSample holder)
        implements SampleHeader {
    public DecodedSample behind(@Nullable DecodedSample owner) {
        return new DecodedSample(metric, time, weight, origin, tasks, isVirtual, frames, flaw, owner);
    }

    /** The same, for a stack that the JDK has cut. */
    public DecodedSample truncated() {
        List<Frame> all = new ArrayList<>(frames);
        all.add(Frame.TRUNCATED);
        return new DecodedSample(metric, time, weight, origin, tasks, isVirtual, all, Flaw.TRUNCATED, holder);
    }

    /** The same with the flaw of its source, unless it has a worse flaw already. */
    public DecodedSample from(Flaw source) {
        Flaw own = flaw == Flaw.COOPERATIVE ? source : flaw;
        return new DecodedSample(metric, time, weight, origin, tasks, isVirtual, frames, own, holder);
    }

    public DecodedSample weighing(long other) {
        return new DecodedSample(metric, time, other, origin, tasks, isVirtual, frames, flaw, holder);
    }

    @Override
    public long hidden() {
        return 0;
    }

    @Override
    public int systemId() {
        return 0;
    }

    @Override
    public boolean isVms() {
        return false;
    }
}
