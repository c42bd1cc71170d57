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

/** Knows which ways of walking work in this process, and prepares each at most once. */
final class Walkers {
    private static @Nullable Walkers instance;

    /** Why Sonde's own walker cannot be used, or null. */
    private final @Nullable String obstacle;

    private boolean asgctReady;

    private Walkers(@Nullable String obstacle) {
        this.obstacle = obstacle;
    }

    static synchronized Walkers of(Internals internals, Session session, Decoder decoder) {
        if (instance == null) {
            try {
                HotSpot.describeToCore(internals);
                SelfCheck.run(session, decoder);
                instance = new Walkers(null);
            } catch (UnknownVmException e) {
                Core.forgetVm();
                instance = new Walkers(e.getMessage());
            }
        }
        return instance;
    }

    /** The way that was asked for, or else the best that works. */
    Way prepare(Request request) {
        Way wanted = request.way();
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

    /** A sentence for the reader of a profile. */
    String describe(Way way) {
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
