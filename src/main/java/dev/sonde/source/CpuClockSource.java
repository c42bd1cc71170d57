package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.ClockPlan;
import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.core.PerfEvents;
import dev.sonde.core.Session;
import dev.sonde.model.Metrics;
import dev.sonde.sample.Metric;
import dev.sonde.store.SampleCollector;
import dev.sonde.vm.Vm;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The threads' CPU clocks and counters, whose signals give samples, and the stacks of threads that were observed running. */
final class CpuClockSource implements EventSource {
    /** Without perf, owners answer at half of this: as often as they would in a wall profile at its default. */
    private static final long OWNERS_INTERVAL = 10_000_000;

    private final Session session;
    private final Set<EngineKind> engines = EnumSet.noneOf(EngineKind.class);
    private @Nullable DeferredWalkThread retaking;
    private ClockPlan plan = ClockPlan.NONE;
    private boolean walksNativeFrames;
    private boolean writesMethodIds;

    CpuClockSource(Session session) {
        this.session = session;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        int deepest = 0;
        boolean timersOnly = false;
        engines.clear();
        walksNativeFrames = false;
        writesMethodIds = false;
        for (SampleCollector collector : collectors) {
            deepest = Math.max(deepest, collector.config().depth());
            timersOnly |= collector.config().timersOnly();
            if (collector.config().isClocked()
                    || asksOwners(collector)
                    || Metrics.isCounter(collector.config().metric())) {
                engines.add(collector.engine());
                walksNativeFrames |= Vm.running().walksNativeFrames(collector.engine());
                writesMethodIds |= Vm.running().writesMethodIds(collector.engine());
            }
        }
        if (!collectors.isEmpty()) {
            session.walk(engines, deepest);
        }
        run(engines.isEmpty() ? ClockPlan.NONE : planFor(collectors, timersOnly));
    }

    /** The owner of a lock may be running, and must then give its own stack. */
    private static boolean asksOwners(SampleCollector collector) {
        return collector.config().metric() == Metric.LOCK && Vm.running().findsLockOwners();
    }

    private static ClockPlan planFor(List<SampleCollector> collectors, boolean timersOnly) {
        long cpu = EventSource.intervalFor(Metric.CPU, collectors);
        long wall = EventSource.intervalFor(Metric.WALL, collectors);
        for (SampleCollector collector : collectors) {
            wall = asksOwners(collector) ? Math.min(wall, OWNERS_INTERVAL) : wall;
        }
        return new ClockPlan(
                cpu == Long.MAX_VALUE ? 0 : cpu,
                wall == Long.MAX_VALUE ? 0 : Math.max(RecordingConfig.MIN_INTERVAL, wall / 2),
                timersOnly,
                counters(collectors));
    }

    private static List<Long> counters(List<SampleCollector> collectors) {
        List<Long> counters = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            long period = EventSource.intervalFor(metric, collectors);
            if (Metrics.isCounter(metric) && period != Long.MAX_VALUE) {
                counters.add(PerfEvents.of(metric));
                counters.add(period);
            }
        }
        return counters;
    }

    /** Throws, with the cause, unless this counter can be sampled beside those that are. */
    static void checkCounter(Metric counter, List<SampleCollector> collectors) {
        String obstacle = PerfEvents.obstacleTo(counter);
        if (obstacle != null) {
            throw new UnsupportedOperationException("Sonde cannot sample " + counter + ": " + obstacle + '.');
        }
        boolean isNew = EventSource.intervalFor(counter, collectors) == Long.MAX_VALUE;
        if (isNew && counters(collectors).size() / 2 >= Core.MAX_COUNTERS) {
            throw new IllegalStateException("Sonde samples at most " + Core.MAX_COUNTERS
                    + " of perf's events at once, and " + counter + " would be one more.");
        }
    }

    private void run(ClockPlan wanted) {
        if (wanted.isSameAs(plan)) {
            return;
        }
        plan = ClockPlan.UNKNOWN;
        if (retaking != null) {
            session.stop();
            retaking.finish();
            retaking = null;
        }
        retaking = Vm.running().retakesInCore() && !wanted.isSameAs(ClockPlan.NONE) ? DeferredWalkThread.begin() : null;
        session.start(wanted);
        plan = wanted;
    }

    boolean walksNativeFrames() {
        return walksNativeFrames;
    }

    /** Whether samples hold method ids, which must be looked up before their class is unloaded. */
    boolean writesMethodIds() {
        return writesMethodIds;
    }
}
