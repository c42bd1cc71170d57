package dev.sonde.vm.hotspot;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Ability;
import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.core.Observer;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.model.ClassNames;
import dev.sonde.sample.Metric;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.JvmtiUse;
import dev.sonde.vm.KnownStackReader;
import dev.sonde.vm.MonitorWait;
import dev.sonde.vm.SelfCheck;
import dev.sonde.vm.StackWalkers;
import dev.sonde.vm.UnknownVmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * On HotSpot: Sonde's own walker, or else {@code AsyncGetCallTrace}. Each of the walker's abilities is checked before
 * the first sample that relies on it is read.
 */
final class HotSpotWalkers implements StackWalkers {
    private final Abilities abilities = new Abilities();
    private final JdkInternals internals;
    private boolean asgctReady;
    private boolean checkedWaits;
    private boolean checkedCounts;
    private boolean checkedVirtual;

    HotSpotWalkers(JdkInternals internals, Session session) {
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
    public EngineKind prepare(RecordingConfig config, Session session) {
        EngineKind wanted = config.engineKind();
        if (wanted == EngineKind.JVMTI) {
            throw new UnsupportedOperationException("engine=jvmti is for OpenJ9. On HotSpot, leave it out.");
        }
        check(config.metric(), session);
        String obstacle = obstacleTo(config.metric());
        if (obstacle == null && wanted != EngineKind.ASGCT) {
            return EngineKind.WALKER;
        }
        if (wanted == EngineKind.WALKER || config.metric() != Metric.CPU) {
            throw new UnsupportedOperationException(
                    "Sonde's own walker cannot sample " + config.metric() + " on this VM, because " + obstacle
                            + (wanted == EngineKind.WALKER ? ". Leave out engine=walker." : "."));
        }
        asgctReady = asgctReady || Core.useAsgct();
        if (!asgctReady) {
            throw new UnsupportedOperationException("This VM offers no AsyncGetCallTrace or no JVMTI"
                    + (obstacle == null ? ". Leave out engine=asgct." : ", and " + obstacle + "."));
        }
        return EngineKind.ASGCT;
    }

    private void check(Metric metric, Session session) {
        if (metric == Metric.WALL || metric == Metric.LOCK) {
            checkWaits(session);
        } else if ((metric == Metric.ALLOC || metric == Metric.LIVE)
                && !checkedCounts
                && abilities.has(Ability.ALLOCATION_COUNTS)) {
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
                    case WALL -> Ability.THREAD_STATES;
                    case LOCK -> Ability.MONITORS;
                    case ALLOC, LIVE -> Ability.COMPILED_FRAMES;
                    case NATIVEMEM, NATIVELIVE -> Ability.THREAD_NAMES;
                    default -> Ability.INLINING;
                });
    }

    @Override
    public boolean isVerified(SampleView sample, Session session) {
        if (sample.isVirtual() && !checkedVirtual && abilities.has(Ability.VIRTUAL_THREADS)) {
            checkWaits(session);
            checkedVirtual = VirtualThreadCheck.run(session, internals, abilities);
        }
        return !sample.hasFrozenFrames() || (checkedVirtual && abilities.has(Ability.FROZEN_FRAMES));
    }

    @Override
    public @Nullable MonitorWait monitorAwaitedBy(Thread thread, List<Thread> virtual, Session session) {
        checkWaits(session);
        if (!abilities.has(Ability.CLASS_NAMES)) {
            return null;
        }
        KnownStackReader probe = new KnownStackReader(session);
        Observer.check(thread, true, virtual);
        return probe.read().type().isEmpty()
                ? null
                : new MonitorWait(ClassNames.readableType(probe.type()), probe.ownerId());
    }

    @Override
    public List<String> describe(EngineKind engineKind) {
        List<String> notes = new ArrayList<>();
        notes.add(engine(engineKind));
        notes.addAll(abilities.notes());
        return notes;
    }

    @Override
    public Abilities abilities() {
        return abilities;
    }

    private String engine(EngineKind engineKind) {
        String purpose = JvmtiUse.ALLOCATIONS.isTaken() ? "allocation samples" : "Sonde.inspect";
        String jvmti = " JVMTI was taken for " + (asgctReady ? "AsyncGetCallTrace" : purpose)
                + ", which slows virtual threads' yields from then on.";
        if (engineKind == EngineKind.WALKER) {
            return "Engine: Sonde's own walker"
                    + (asgctReady || JvmtiUse.ALLOCATIONS.isTaken() || JvmtiUse.INSPECTION.isTaken()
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
