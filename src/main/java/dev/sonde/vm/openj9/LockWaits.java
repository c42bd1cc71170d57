package dev.sonde.vm.openj9;

import static dev.sonde.vm.VirtualThreadSets.general;
import static dev.sonde.vm.VirtualThreadSets.get;

import dev.sonde.model.LockTypes;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LockFilter;
import dev.sonde.vm.ThreadStates;
import dev.sonde.vm.UnknownVmException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.Objects;

/**
 * Tells at a glance whether a thread is waiting for a lock. It reads fields, since {@link Thread#getState} takes a
 * lock of a virtual thread's, and may be the program's own code.
 */
final class LockWaits implements LockFilter {
    private final LockTypes locks = new LockTypes();
    private final MethodHandle status;
    private final MethodHandle virtualState;
    private final MethodHandle carrier;
    private final Class<?> virtualType;

    LockWaits(JdkInternals internals) throws UnknownVmException {
        Lookup lookup = internals.lookup();
        try {

            // Initialising it would fix the scheduler's settings before the program has made them.
            virtualType = Class.forName("java.lang.VirtualThread", false, null);
            status =
                    general(lookup.findVirtual(Thread.class, "threadState", MethodType.methodType(Thread.State.class)));
            virtualState = general(lookup.findGetter(virtualType, "state", int.class));
            carrier = general(lookup.findGetter(virtualType, "carrierThread", Thread.class));
        } catch (ReflectiveOperationException e) {
            throw new UnknownVmException("its threads have changed", e);
        }
    }

    @Override
    public boolean mayWait(Thread thread) {
        return locks.parkedOn(thread) != null || isAtMonitor(thread);
    }

    private boolean isAtMonitor(Thread thread) {
        if (!virtualType.isInstance(thread)) {
            return get(status, thread) == Thread.State.BLOCKED;
        }
        return get(carrier, thread) instanceof Thread mounted
                ? isAtMonitor(mounted)
                : ThreadStates.isQueuedAtMonitor(number(virtualState, thread));
    }

    private static int number(MethodHandle getter, Thread thread) {
        return (Integer) Objects.requireNonNull(get(getter, thread));
    }
}
