package dev.sonde.portable;

import dev.sonde.core.Taken;
import dev.sonde.sample.Metric;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import java.util.ArrayList;
import java.util.List;

/**
 * One sample of the portable sampler's.
 *
 * @param tasks those that its thread was working for
 * @param frames innermost first, and at least one
 */
public record Glimpse(
        Metric metric,
        long time,
        long weight,
        Origin origin,
        List<Long> tasks,
        boolean isVirtual,
        List<Frame> frames,
        Flaw flaw)
        implements Taken {
    /** The same, for a stack that the JDK has cut. */
    Glimpse truncated() {
        List<Frame> all = new ArrayList<>(frames);
        all.add(Frame.TRUNCATED);
        return new Glimpse(metric, time, weight, origin, tasks, isVirtual, all, Flaw.TRUNCATED);
    }

    Glimpse weighing(long other) {
        return new Glimpse(metric, time, other, origin, tasks, isVirtual, frames, flaw);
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
