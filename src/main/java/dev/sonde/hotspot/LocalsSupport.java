package dev.sonde.hotspot;

/**
 * How far JVMTI could read local variables. It is found out without taking an environment, which slows virtual threads
 * for good.
 *
 * @param granted false unless an agent asked for local variables, or for a debugger's events, at start-up
 * @param objectsElided whether the JIT may leave out an object that never escapes its method
 */
public record LocalsSupport(boolean granted, boolean objectsElided) {
    public static LocalsSupport find() {
        try {
            VmStructs structs = new VmStructs();
            long granted = structs.get("JvmtiExport::_can_access_local_variables");
            return new LocalsSupport(
                    (byte) Memory.word(granted) != 0,
                    structs.isOn("DoEscapeAnalysis") && structs.isOn("EliminateAllocations"));
        } catch (UnknownVmException _) {
            return new LocalsSupport(false, false);
        }
    }
}
