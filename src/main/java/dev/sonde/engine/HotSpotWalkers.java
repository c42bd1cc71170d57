package dev.sonde.engine;

import dev.sonde.core.Ability;
import dev.sonde.core.Core;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Abilities;
import dev.sonde.hotspot.HotSpot;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.inspect.Inspector;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * On HotSpot: Sonde's own walker, or else {@code AsyncGetCallTrace}. Each of the walker's abilities is checked before
 * the first sample that relies on it is read.
 */
final class HotSpotWalkers implements Walkers {
    private final Abilities abilities = new Abilities();
    private final Internals internals;
    private boolean asgctReady;
    private boolean checkedWaits;
    private boolean checkedCounts;
    private boolean checkedVirtual;

    HotSpotWalkers(Internals internals, Session session) {
        this.internals = internals;
        try {
            HotSpot.describeToCore(internals, abilities);
        } catch (UnknownVmException e) {
            abilities.withdraw(Ability.JAVA_FRAMES, e.reason());
        }
        if (abilities.has(Ability.COMPILED_FRAMES)) {
            SelfCheck.run(session, abilities);
        }
    }

    @Override
    public Way prepare(Request request, Session session) {
        Way wanted = request.way();
        if (wanted == Way.JVMTI) {
            throw new UnsupportedOperationException("engine=jvmti is for OpenJ9. On HotSpot, leave it out.");
        }
        check(request.metric(), session);
        String obstacle = obstacleTo(request.metric());
        if (obstacle == null && wanted != Way.ASGCT) {
            return Way.WALKER;
        }
        if (wanted == Way.WALKER || request.metric() != Metric.CPU) {
            throw new UnsupportedOperationException("Sonde's own walker cannot sample " + request.metric()
                    + " on this VM, because " + obstacle + (wanted == Way.WALKER ? ". Leave out engine=walker." : "."));
        }
        asgctReady = asgctReady || Core.useAsgct();
        if (!asgctReady) {
            throw new UnsupportedOperationException("This VM offers no AsyncGetCallTrace or no JVMTI"
                    + (obstacle == null ? ". Leave out engine=asgct." : ", and " + obstacle + "."));
        }
        return Way.ASGCT;
    }

    private void check(Metric metric, Session session) {
        if (metric == Metric.WALL || metric == Metric.LOCK) {
            checkWaits(session);
        } else if (metric != Metric.CPU && !checkedCounts && abilities.has(Ability.ALLOCATION_COUNTS)) {
            SelfCheck.runOnAllocationCounts(session, abilities);
            checkedCounts = true;
        }
    }

    private void checkWaits(Session session) {
        if (!checkedWaits && abilities.has(Ability.THREAD_STATES)) {
            BlockedThreadCheck.run(session, abilities);
            checkedWaits = true;
        }
    }

    private @Nullable String obstacleTo(Metric metric) {
        return abilities.whyNot(
                switch (metric) {
                    case CPU -> Ability.INLINING;
                    case WALL -> Ability.THREAD_STATES;
                    case LOCK -> Ability.MONITORS;
                    case ALLOC, LIVE -> Ability.COMPILED_FRAMES;
                });
    }

    @Override
    public boolean believes(RawSample sample, Session session) {
        if (sample.isVirtual() && !checkedVirtual && abilities.has(Ability.VIRTUAL_THREADS)) {
            checkWaits(session);
            checkedVirtual = VirtualThreadCheck.run(session, internals, abilities);
        }
        return !sample.hasFrozenFrames() || (checkedVirtual && abilities.has(Ability.FROZEN_FRAMES));
    }

    @Override
    public List<String> describe(Way way) {
        List<String> notes = new ArrayList<>();
        notes.add(engine(way));
        notes.addAll(abilities.notes());
        return notes;
    }

    @Override
    public Abilities abilities() {
        return abilities;
    }

    private String engine(Way way) {
        String purpose = AllocationSource.tookJvmti() ? "allocation samples" : "Sonde.inspect";
        String jvmti = " JVMTI was taken for " + (asgctReady ? "AsyncGetCallTrace" : purpose)
                + ", which slows virtual threads' yields from then on.";
        if (way == Way.WALKER) {
            return "Engine: Sonde's own walker"
                    + (asgctReady || AllocationSource.tookJvmti() || Inspector.tookJvmti()
                            ? '.' + jvmti
                            : ", without JVMTI.");
        }
        String obstacle = obstacleTo(Metric.CPU);
        String unlabelled = abilities.has(Ability.THREAD_NAMES)
                ? ""
                : " Samples carry no labels, and a task is its calling thread.";
        return "Engine: AsyncGetCallTrace (asgct), "
                + (obstacle == null ? "as asked." : "since Sonde's own walker does not know this VM: " + obstacle + '.')
                + unlabelled
                + jvmti;
    }
}
