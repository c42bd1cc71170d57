package dev.sonde.hotspot;

import dev.sonde.core.Core;
import dev.sonde.label.Labels;
import java.util.Map;

/** Prepares the running HotSpot for Sonde's own walker. */
public final class HotSpot {
    private static final int NEWEST_KNOWN = 25;
    private static final String FULL_DEBUG_INFORMATION = "DebugNonSafepoints";

    private HotSpot() {}

    /** Hands the core this VM's layout. The caller should still try the walker on a stack that it knows. */
    public static void describeToCore(Internals internals) throws UnknownVmException {
        VmStructs structs = new VmStructs();
        // Without it, the JIT records which inlined method an instruction belongs to only at safepoints.
        boolean alwaysInformed = structs.isOn(FULL_DEBUG_INFORMATION);
        structs.turnOn(FULL_DEBUG_INFORMATION);
        if (Runtime.version().feature() > NEWEST_KNOWN) {
            throw new UnknownVmException("it is newer than JDK " + NEWEST_KNOWN);
        }
        Map<String, Long> layout = Layout.of(structs, internals);
        Collectors.describe(structs, layout);
        layout.put("mark", Labels.MARK);
        layout.put("last_old_id", alwaysInformed ? 0L : -1L);
        if (!Core.useVm(layout)) {
            throw new UnknownVmException("its SafeFetch or its compiled code is not as described");
        }
    }
}
