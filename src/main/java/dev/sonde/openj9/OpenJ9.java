package dev.sonde.openj9;

import dev.sonde.core.Core;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.Layout;
import dev.sonde.hotspot.UnknownVmException;
import dev.sonde.label.Labels;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Prepares the core for the running OpenJ9. */
public final class OpenJ9 {
    public static final boolean IS_RUNNING =
            System.getProperty("java.vm.name", "").contains("OpenJ9");

    /** Of {@code J9VMThread.threadObject}, which is a word later in builds that serve both sizes of reference. */
    private static final long[] THREAD_OBJECT = {168, 160};

    private static final int GREATEST_SHIFT = 4;

    /** A collection spoils a check. */
    private static final int ROUNDS = 3;

    private OpenJ9() {}

    /**
     * Hands the core the layout of the heap. OpenJ9 publishes none, so each that it may have is tried.
     *
     * @param check whether the core now reads the calling thread's stack and name rightly
     */
    public static void describeToCore(Internals internals, BooleanSupplier check) throws UnknownVmException {
        boolean narrow = System.getProperty("java.vm.info", "").contains("Compressed References");
        Map<String, Long> layout = Layout.ofIdentities(internals);
        layout.put("mark", Labels.MARK);
        layout.put("narrow", narrow ? 1L : 0L);
        layout.put("array_length", narrow ? 4L : 8L);
        for (int i = 0; i < ROUNDS * THREAD_OBJECT.length; i++) {
            layout.put("thread_object", THREAD_OBJECT[i % THREAD_OBJECT.length]);
            for (long shift = 0; shift <= (narrow ? GREATEST_SHIFT : 0); shift++) {
                layout.put("narrow_shift", shift);
                String obstacle = Core.useOpenJ9(layout);
                if (obstacle != null) {
                    throw new UnknownVmException(obstacle);
                }
                if (check.getAsBoolean()) {
                    return;
                }
            }
        }
        throw new UnknownVmException("it failed the self-check");
    }
}
