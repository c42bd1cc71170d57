package dev.sonde.core;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one thread owes another, which waits for it. Unlike a future, it allocates nothing once it is made, so a full
 * heap cannot leave the waiter waiting.
 */
public final class Promise<T> {
    private volatile @Nullable Thread waiter;
    private volatile @Nullable T value;
    private volatile @Nullable Throwable failure;

    public void give(T given) {
        value = given;
        LockSupport.unpark(waiter);
    }

    /** Has {@link #await} throw this, which is unchecked. */
    public void fail(Throwable cause) {
        failure = cause;
        LockSupport.unpark(waiter);
    }

    /** Waits whether or not the caller is interrupted. For one thread at a time. */
    public T await() {
        waiter = Thread.currentThread();
        boolean interrupted = false;
        try {
            while (true) {
                T given = value;
                Throwable cause = failure;
                if (given != null) {
                    return given;
                }
                if (cause instanceof RuntimeException unchecked) {
                    throw unchecked;
                }
                if (cause != null) {
                    throw (Error) unwrapped(cause);
                }
                LockSupport.park(); // without a blocker, since that would clear the caller's own
                interrupted |= Thread.interrupted();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The bindings wrap whatever a downcall throws, which can only be a lack of heap or stack. */
    public static Throwable unwrapped(Throwable thrown) {
        return thrown instanceof AssertionError && thrown.getCause() instanceof VirtualMachineError cause
                ? cause
                : thrown;
    }
}
