package dev.sonde.vm;

/** The features that take a JVMTI environment, and whether they have so far. */
public final class JvmtiUse {
    public static final JvmtiUse ALLOCATIONS = new JvmtiUse();
    public static final JvmtiUse INSPECTION = new JvmtiUse();

    private volatile boolean isTaken;

    private JvmtiUse() {}

    public void take() {
        isTaken = true;
    }

    public boolean isTaken() {
        return isTaken;
    }
}
