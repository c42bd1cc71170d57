package dev.sonde.hotspot;

import static dev.sonde.hotspot.VirtualThreads.general;
import static dev.sonde.hotspot.VirtualThreads.get;

import dev.sonde.store.Locks;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells at a glance whether a thread is waiting for a lock. It reads fields, since {@link Thread#getState} takes a
 * lock of a virtual thread's, and may be the program's own code.
 */
public final class LockWaits {
    private final Locks locks = new Locks();
    private final MethodHandle status;
    private final MethodHandle virtualState;
    private final MethodHandle carrier;
    private final Class<?> virtualType;

    /** @param statusIsKept whether the VM keeps a thread's state in its field; otherwise it is asked */
    public LockWaits(Internals internals, boolean statusIsKept) throws UnknownVmException {
        Lookup lookup = internals.lookup();
        try {
            Class<?> holder = Class.forName("java.lang.Thread$FieldHolder");
            // Initialising it would fix the scheduler's settings before the program has made them.
            virtualType = Class.forName("java.lang.VirtualThread", false, null);
            status = general(
                    statusIsKept
                            ? MethodHandles.filterReturnValue(
                                    lookup.findGetter(Thread.class, "holder", holder),
                                    lookup.findGetter(holder, "threadStatus", int.class))
                            : lookup.findVirtual(
                                    Thread.class, "threadState", MethodType.methodType(Thread.State.class)));
            virtualState = general(lookup.findGetter(virtualType, "state", int.class));
            carrier = general(lookup.findGetter(virtualType, "carrierThread", Thread.class));
        } catch (ReflectiveOperationException e) {
            throw new UnknownVmException("its threads have changed", e);
        }
    }

    /** What the thread is parked on, if that is a lock. */
    public @Nullable Object lockOf(Thread thread) {
        return locks.parkedOn(thread);
    }

    public boolean isWaiting(Thread thread) {
        return lockOf(thread) != null || isAtMonitor(thread);
    }

    private boolean isAtMonitor(Thread thread) {
        if (!virtualType.isInstance(thread)) {
            Object state = get(status, thread);
            return (state instanceof Integer bits ? ThreadStates.ofPlatform(bits) : state) == Thread.State.BLOCKED;
        }
        return get(carrier, thread) instanceof Thread mounted
                ? isAtMonitor(mounted)
                : ThreadStates.isQueuedAtMonitor(number(virtualState, thread));
    }

    private static int number(MethodHandle getter, Thread thread) {
        return (Integer) Objects.requireNonNull(get(getter, thread));
    }
}
