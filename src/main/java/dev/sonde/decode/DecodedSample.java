package dev.sonde.decode;

import dev.sonde.core.SampleHeader;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;

/**
 * One sample of the portable sampler's.
 *
 * @param tasks those that its thread was working for
 * @param frames innermost first, and at least one
 */
public record DecodedSample(
        Metric metric,
        long time,
        long weight,
        Origin origin,
        List<Long> tasks,
        boolean isVirtual,
        List<Frame> frames,
        Flaw flaw)
        implements SampleHeader {
    /** The same, for a stack that the JDK has cut. */
    public DecodedSample truncated() {
        List<Frame> all = new ArrayList<>(frames);
        all.add(Frame.TRUNCATED);
        return new DecodedSample(metric, time, weight, origin, tasks, isVirtual, all, Flaw.TRUNCATED);
    }

    /** The same with the flaw of its source, unless it has a worse flaw already. */
    public DecodedSample from(Flaw source) {
        Flaw own = flaw == Flaw.COOPERATIVE ? source : flaw;
        return new DecodedSample(metric, time, weight, origin, tasks, isVirtual, frames, own);
    }

    public DecodedSample weighing(long other) {
        return new DecodedSample(metric, time, other, origin, tasks, isVirtual, frames, flaw);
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
