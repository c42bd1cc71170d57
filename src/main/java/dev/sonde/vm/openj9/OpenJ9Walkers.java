package dev.sonde.vm.openj9;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Core;
import dev.sonde.core.EngineKind;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.model.Metrics;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.SelfCheck;
import dev.sonde.vm.StackWalkers;
import dev.sonde.vm.UnknownVmException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** On OpenJ9: its {@code AsyncGetCallTrace}, or else its extensions of JVMTI. */
final class OpenJ9Walkers implements StackWalkers {
    /** Why the core cannot serve at all, or null. */
    private @Nullable String obstacle;

    /** Why {@code AsyncGetCallTrace} must not be called, or null. */
    private @Nullable String danger;

    private boolean asgctReady;

    OpenJ9Walkers(JdkInternals internals, Session session) {
        try {
            danger = AsgctRestrictions.againstAsgct(System.getProperty("java.vm.version", ""), internals.vmOptions());
            OpenJ9.describeToCore(internals, () -> SelfCheck.passes(session));
        } catch (UnknownVmException e) {
            Core.allow(0);
            obstacle = e.getMessage();
        }
    }

    @Override
    public EngineKind prepare(RecordingConfig config, Session session) {
        if (obstacle != null) {
            throw new UnsupportedOperationException("Sonde's native core cannot serve this OpenJ9: " + obstacle + '.');
        }
        if (Metrics.isNativeMemory(config.metric()) || Metrics.isCounter(config.metric())) {
            throw new UnsupportedOperationException(
                    "Sonde samples " + config.metric() + " only on HotSpot, and this is OpenJ9.");
        }
        if (config.engineKind() == EngineKind.WALKER) {
            throw new UnsupportedOperationException("engine=walker is for HotSpot. On OpenJ9, leave it out.");
        }
        if (config.engineKind() == EngineKind.JVMTI || !config.isClocked()) {
            return EngineKind.JVMTI;
        }
        asgctReady = asgctReady || (danger == null && Core.useAsgct());
        danger = asgctReady || danger != null ? danger : "this VM has none";
        if (!asgctReady && config.engineKind() == EngineKind.ASGCT) {
            throw new UnsupportedOperationException(
                    "AsyncGetCallTrace cannot be used, since " + danger + ". Leave out engine=asgct.");
        }
        return asgctReady ? EngineKind.ASGCT : EngineKind.JVMTI;
    }

    @Override
    public boolean isVerified(SampleView sample, Session session) {
        return true;
    }

    @Override
    public @Nullable Abilities abilities() {
        return null;
    }

    @Override
    public List<String> describe(EngineKind engineKind) {
        return List.of(engine(engineKind));
    }

    private String engine(EngineKind engineKind) {
        if (engineKind == EngineKind.ASGCT) {
            return "Engine: OpenJ9's AsyncGetCallTrace (asgct), and its JVMTI extensions where a walk fails or a"
                    + " thread waits.";
        }
        return "Engine: OpenJ9's JVMTI extensions (jvmti)"
                + (danger == null ? "." : ". AsyncGetCallTrace is not used, since " + danger + '.');
    }
}
