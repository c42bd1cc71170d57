package dev.sonde.engine;

import dev.sonde.core.ClockPlan;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Internals;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.sample.Metric;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs all that writes to the ring as fast, and the walks as deep, as the most demanding recording needs. */
final class Sources {
    private final Session session;
    private final Set<Way> ways = EnumSet.noneOf(Way.class);
    private final Tickers tickers;
    private final AllocationSource allocations;
    private @Nullable RetakingThread retaking;
    private ClockPlan plan = ClockPlan.NONE;

    Sources(Session session, Internals internals) {
        this.session = session;
        tickers = new Tickers(internals);
        allocations = new AllocationSource(session);
    }

    /** Whether the ring is too small for these recordings, and must be read and then {@link #enlarge}d. */
    boolean outgrowRing(List<Recording> recordings) {
        return !session.hasRoomFor(betweenSamples(recordings));
    }

    /** Nothing may be writing. */
    void enlarge(List<Recording> recordings) {
        session.makeRoomFor(betweenSamples(recordings));
    }

    private static long betweenSamples(List<Recording> recordings) {
        long observed =
                Math.min(Tickers.intervalFor(Metric.WALL, recordings), Tickers.intervalFor(Metric.LOCK, recordings));
        return AllocationSource.intervalFor(recordings) > 0
                ? 0
                : Math.min(Tickers.intervalFor(Metric.CPU, recordings), observed / ThreadChooser.MAX_OBSERVED);
    }

    private static ClockPlan clocksFor(List<Recording> recordings, boolean timersOnly) {
        long cpu = Tickers.intervalFor(Metric.CPU, recordings);
        long wall = Tickers.intervalFor(Metric.WALL, recordings);
        return new ClockPlan(
                cpu == Long.MAX_VALUE ? 0 : cpu,
                wall == Long.MAX_VALUE ? 0 : Math.max(Request.SHORTEST_INTERVAL, wall / 2),
                timersOnly);
    }

    /** With no recordings, it returns once nothing writes any more. If it throws, it may be called again. */
    void serve(List<Recording> recordings) {
        int deepest = 0;
        boolean timers = false;
        ways.clear();
        for (Recording recording : recordings) {
            deepest = Math.max(deepest, recording.request().depth());
            timers |= recording.request().timersOnly();
            if (recording.request().isClocked()) {
                ways.add(recording.way());
            }
        }
        if (!recordings.isEmpty()) {
            session.walk(ways, deepest);
        }
        runClocks(ways.isEmpty() ? ClockPlan.NONE : clocksFor(recordings, timers));
        tickers.serve(recordings);
        allocations.serve(recordings);
    }

    private void runClocks(ClockPlan wanted) {
        if (wanted.isSameAs(plan)) {
            return;
        }
        plan = ClockPlan.UNKNOWN;
        if (retaking != null) {
            session.stop();
            retaking.finish();
            retaking = null;
        }
        retaking = OpenJ9.IS_RUNNING && !wanted.isSameAs(ClockPlan.NONE) ? RetakingThread.begin() : null;
        session.start(wanted);
        plan = wanted;
    }

    AllocationSource allocations() {
        return allocations;
    }

    Tickers tickers() {
        return tickers;
    }

    boolean walkNativeFrames() {
        return OpenJ9.IS_RUNNING ? !ways.isEmpty() : ways.contains(Way.WALKER);
    }

    /** Whether samples hold method ids, which must be looked up before their class is unloaded. */
    boolean writeMethodIds() {
        return ways.contains(Way.ASGCT) && !OpenJ9.IS_RUNNING;
    }
}
