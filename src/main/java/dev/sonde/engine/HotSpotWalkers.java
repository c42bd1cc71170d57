package dev.sonde.engine;

import dev.sonde.core.Core;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.HotSpot;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.inspect.Inspector;
import dev.sonde.sample.Metric;
import org.jspecify.annotations.Nullable;

/** On HotSpot: Sonde's own walker, or else {@code AsyncGetCallTrace}. */
final class HotSpotWalkers implements Walkers {
    /** Why Sonde's own walker cannot be used, or null. */
    private @Nullable String obstacle;

    private boolean asgctReady;

    HotSpotWalkers(Internals internals, Session session, Decoder decoder) {
        try {
            HotSpot.describeToCore(internals);
            SelfCheck.run(session, decoder);
        } catch (UnknownVmException e) {
            Core.forgetVm();
            obstacle = e.getMessage();
        }
    }

    @Override
    public Way prepare(Request request) {
        Way wanted = request.way();
        if (wanted == Way.JVMTI) {
            throw new UnsupportedOperationException("engine=jvmti is for OpenJ9. On HotSpot, leave it out.");
        }
        if (obstacle == null && wanted != Way.ASGCT) {
            return Way.WALKER;
        }
        if (wanted == Way.WALKER || request.metric() != Metric.CPU) {
            throw new UnsupportedOperationException("Sonde's own walker does not know this VM, because " + obstacle
                    + (request.metric() != Metric.CPU
                            ? ". Without it, only cpu can be sampled."
                            : ". Leave out engine=walker."));
        }
        asgctReady = asgctReady || Core.useAsgct();
        if (!asgctReady) {
            throw new UnsupportedOperationException("This VM offers no AsyncGetCallTrace or no JVMTI"
                    + (obstacle == null ? ". Leave out engine=asgct." : ", and " + obstacle + "."));
        }
        return Way.ASGCT;
    }

    @Override
    public String describe(Way way) {
        String jvmti = " JVMTI was taken for "
                + (asgctReady
                        ? "AsyncGetCallTrace"
                        : AllocationSource.tookJvmti() ? "allocation samples" : "Sonde.inspect")
                + ", which slows virtual threads' yields from then on.";
        if (way == Way.WALKER) {
            return "Engine: Sonde's own walker"
                    + (asgctReady || AllocationSource.tookJvmti() || Inspector.tookJvmti()
                            ? '.' + jvmti
                            : ", without JVMTI.");
        }
        return "Engine: AsyncGetCallTrace (asgct), "
                + (obstacle == null
                        ? "as asked."
                        : "since Sonde's own walker does not know this VM: " + obstacle
                                + ". Samples carry no labels, and a task is its calling thread.")
                + jvmti;
    }
}
