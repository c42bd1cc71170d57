package dev.sonde.hotspot;

import dev.sonde.core.Ability;
import dev.sonde.core.Core;
import dev.sonde.label.Labels;
import java.util.Map;

/** Prepares the running HotSpot for Sonde's own walker. */
public final class HotSpot {

    private static final String FULL_DEBUG_INFORMATION = "DebugNonSafepoints";

    private static volatile long classOffset = -1;

    private HotSpot() {}

    /** The VM's {@code Klass*} for a class, or 0 if that is not known. */
    static long klassOf(Class<?> type, Internals internals) {
        try {
            return classOffset <= 0 ? 0 : internals.wordOfClass(type, classOffset);
        } catch (ReflectiveOperationException _) {
            return 0;
        }
    }

    /**
     * Hands the core this VM's layout, and withdraws the abilities whose part of it is missing or makes no sense. The
     * caller should still try the others on answers that it knows.
     */
    public static void describeToCore(Internals internals, Abilities abilities) throws UnknownVmException {
        VmStructs structs = new VmStructs();
        // Without it, the JIT records which inlined method an instruction belongs to only at safepoints. Another
        // profiler may have turned it on late, so only the VM's options show that it always was.
        boolean alwaysInformed = structs.isOn(FULL_DEBUG_INFORMATION)
                && internals.vmOptions().contains("-XX:+".concat(FULL_DEBUG_INFORMATION));
        structs.turnOn(FULL_DEBUG_INFORMATION);
        Map<String, Long> layout = Layout.of(structs, internals, abilities);
        try {
            Collectors.describe(structs, layout);
        } catch (UnknownVmException e) {
            abilities.withdraw(Ability.THREAD_NAMES, e.reason());
        }
        classOffset = layout.getOrDefault("mirror_class", -1L);
        layout.put("mark", Labels.MARK);
        layout.put("last_old_id", alwaysInformed ? 0L : -1L);
        layout.put("abilities", abilities.bits());
        long passed = Core.useVm(layout);
        for (Ability ability : Ability.values()) {
            if ((passed & ability.bit()) == 0 && abilities.has(Ability.COMPILED_FRAMES)) {
                abilities.withdraw(
                        ability,
                        ability == Ability.THREAD_NAMES
                                ? "its collector's state is not as described"
                                : "its compiled code is not as described");
            }
        }
    }
}
