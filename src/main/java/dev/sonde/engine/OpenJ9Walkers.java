package dev.sonde.engine;

import dev.sonde.core.Core;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Abilities;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.openj9.Gates;
import dev.sonde.openj9.OpenJ9;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** On OpenJ9: its {@code AsyncGetCallTrace}, or else its extensions of JVMTI. */
final class OpenJ9Walkers implements Walkers {
    /** Why the core cannot serve at all, or null. */
    private @Nullable String obstacle;

    /** Why {@code AsyncGetCallTrace} must not be called, or null. */
    private @Nullable String danger;

    private boolean asgctReady;

    OpenJ9Walkers(Internals internals, Session session) {
        try {
            danger = Gates.againstAsgct(System.getProperty("java.vm.version", ""), internals.vmOptions());
            OpenJ9.describeToCore(internals, () -> SelfCheck.passes(session));
        } catch (UnknownVmException e) {
            Core.allow(0);
            obstacle = e.getMessage();
        }
    }

    @Override
    public Way prepare(Request request, Session session) {
        if (obstacle != null) {
            throw new UnsupportedOperationException("Sonde's native core cannot serve this OpenJ9: " + obstacle + '.');
        }
        if (request.way() == Way.WALKER) {
            throw new UnsupportedOperationException("engine=walker is for HotSpot. On OpenJ9, leave it out.");
        }
        if (request.way() == Way.JVMTI || !request.isClocked()) {
            return Way.JVMTI;
        }
        asgctReady = asgctReady || (danger == null && Core.useAsgct());
        danger = asgctReady || danger != null ? danger : "this VM has none";
        if (!asgctReady && request.way() == Way.ASGCT) {
            throw new UnsupportedOperationException(
                    "AsyncGetCallTrace cannot be used, since " + danger + ". Leave out engine=asgct.");
        }
        return asgctReady ? Way.ASGCT : Way.JVMTI;
    }

    @Override
    public boolean believes(RawSample sample, Session session) {
        return true;
    }

    @Override
    public @Nullable Abilities abilities() {
        return null;
    }

    @Override
    public List<String> describe(Way way) {
        return List.of(engine(way));
    }

    private String engine(Way way) {
        if (way == Way.ASGCT) {
            return "Engine: OpenJ9's AsyncGetCallTrace (asgct), and its JVMTI extensions where a walk fails or a"
                    + " thread waits.";
        }
        return "Engine: OpenJ9's JVMTI extensions (jvmti)"
                + (danger == null ? "." : ". AsyncGetCallTrace is not used, since " + danger + '.');
    }
}
