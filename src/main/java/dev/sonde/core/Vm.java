package dev.sonde.core;

/** Which VM this is. Asking loads no library. */
public final class Vm {
    public static final boolean IS_OPENJ9 =
            System.getProperty("java.vm.name", "").contains("OpenJ9");

    private Vm() {}
}
