package dev.sonde.engine;

import dev.sonde.core.ClockPlan;
import dev.sonde.core.RawSample;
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
    private final Tickers wall;
    private final Tickers locks;
    private final AllocationSource allocations;
    private @Nullable RetakingThread retaking;
    private ClockPlan plan = ClockPlan.NONE;

    Sources(Session session, Internals internals) {
        this.session = session;
        wall = new Tickers(internals, Metric.WALL);
        locks = new Tickers(internals, Metric.LOCK);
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
                : Math.min(clockInterval(recordings), observed / Ticker.MOST_OBSERVED);
    }

    /** The clocks find the stacks of the threads that an observation found running, so they tick in between. */
    private static long clockInterval(List<Recording> recordings) {
        long forWall = Math.max(Request.SHORTEST_INTERVAL, Tickers.intervalFor(Metric.WALL, recordings) / 2);
        return Math.min(Tickers.intervalFor(Metric.CPU, recordings), forWall);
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
        boolean userOnly = Tickers.intervalFor(Metric.CPU, recordings) == Long.MAX_VALUE;
        runClocks(ways.isEmpty() ? ClockPlan.NONE : new ClockPlan(clockInterval(recordings), timers, userOnly));
        wall.serve(recordings);
        locks.serve(recordings);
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
        retaking = OpenJ9.IS_RUNNING && wanted.interval() != 0 ? RetakingThread.begin() : null;
        session.start(wanted);
        plan = wanted;
    }

    AllocationSource allocations() {
        return allocations;
    }

    /** The interval at which samples like this one are being taken, unless it is an allocation. */
    long paceOf(RawSample sample) {
        return switch (sample.source()) {
            case WALL -> wall.interval();
            case LOCK -> locks.interval();
            default -> plan.interval();
        };
    }

    boolean walkNativeFrames() {
        return OpenJ9.IS_RUNNING ? !ways.isEmpty() : ways.contains(Way.WALKER);
    }

    /** Whether samples hold method ids, which must be looked up before their class is unloaded. */
    boolean writeMethodIds() {
        return ways.contains(Way.ASGCT) && !OpenJ9.IS_RUNNING;
    }
}
